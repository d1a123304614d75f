#include "ct/ct.h"

CS_ROUTINE void cs_ct_to_digits(cs_limb *r, size_t digits, const cs_limb *a, size_t limbs, size_t digit_bits)
{
    CS_TRACE((digits), (loads));
    cs_limb mask = ((cs_limb)1 << digit_bits) - 1;
    CS_ROLLED
    for (size_t i = 0, bit = 0; i < digits; i++, bit += digit_bits) {
        size_t at = bit / CS_LIMB_BITS, skipped = bit % CS_LIMB_BITS;
        CS_COUNT(loads, (at < limbs) + (at + 1 < limbs));
        cs_limb low = at < limbs ? a[at] : 0, high = at + 1 < limbs ? a[at + 1] : 0;
        r[i] = (low >> skipped | high << 1 << (CS_LIMB_BITS - 1 - skipped)) & mask;
    }
}

CS_ROUTINE void cs_ct_from_digits(cs_limb *r, size_t limbs, const cs_limb *a, size_t digits, size_t digit_bits)
{
    CS_TRACE((digits), (stores));
    cs_mp_zero(r, limbs);
    CS_ROLLED
    for (size_t i = 0, bit = 0; i < digits; i++, bit += digit_bits) {
        size_t at = bit / CS_LIMB_BITS, skipped = bit % CS_LIMB_BITS;
        CS_COUNT(stores, (at < limbs) + (at + 1 < limbs));
        if (at < limbs)
            r[at] |= a[i] << skipped;
        if (at + 1 < limbs)
            r[at + 1] |= a[i] >> 1 >> (CS_LIMB_BITS - 1 - skipped);
    }
}

#include "ct/ct.h"

CS_ROUTINE void cs_ct_shift(cs_limb *r, size_t limbs, const cs_limb *a, size_t a_limbs, ptrdiff_t shift)
{
    CS_TRACE((limbs), (loads));
    /* Unsigned indices wrap, so one comparison finds the places before a and those after it. */
    unsigned bits = (unsigned)((size_t)shift % CS_LIMB_BITS);
    size_t from = (size_t)(((ptrdiff_t)bits - shift) / CS_LIMB_BITS);
    cs_limb below = from - 1 < a_limbs ? a[from - 1] : 0;
    CS_ROLLED
    for (size_t i = 0; i < limbs; i++, from++) {
        CS_COUNT(loads, from < a_limbs);
        cs_limb limb = from < a_limbs ? a[from] : 0;
        r[i] = limb << bits | below >> 1 >> (CS_LIMB_BITS - 1 - bits);
        below = limb;
    }
}

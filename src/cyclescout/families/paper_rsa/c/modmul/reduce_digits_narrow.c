/* Algo 2's reduction, with digits of 8 or 16 bits. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_reduce_digits_narrow(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    size_t n = m->limbs;
    unsigned bits = (unsigned)m->multiplier->digit_bits;
    CS_TRACE_KERNEL((n, bits), (), CS_MONTGOMERY_REDUCTION(r, t, m));
    (void)scratch;
    const cs_limb *modulus = m->value;
    cs_limb inverse = m->negated_inverse[0], mask = ((cs_limb)1 << bits) - 1;
    for (size_t i = 0; i < n; i++) {
        /* The digits of one limb add up to a limb, so their carries do too. */
        cs_limb carry = 0;
        for (unsigned shift = 0; shift < CS_LIMB_BITS; shift += bits)
            carry += cs_mp_addmul_1(t + i, modulus, n, t[i] * inverse & mask << shift);
        t[i] = carry;
    }
    cs_montgomery_finish(r, t, m);
}

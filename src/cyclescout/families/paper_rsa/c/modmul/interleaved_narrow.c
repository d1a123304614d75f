/* Algo 3, with digits of 8 or 16 bits. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_modmul_interleaved_narrow(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                             cs_limb *scratch)
{
    size_t n = m->limbs;
    unsigned bits = (unsigned)m->multiplier->digit_bits;
    CS_TRACE_KERNEL((n, bits), (), CS_MONTGOMERY_PRODUCT(r, a, b, m));
    const cs_limb *modulus = m->value;
    cs_limb *t = scratch, inverse = m->negated_inverse[0], mask = ((cs_limb)1 << bits) - 1;
    cs_mp_zero(t, n + 1);
    for (size_t i = 0; i < n; i++) {
        for (unsigned shift = 0; shift < CS_LIMB_BITS; shift += bits) {
            cs_limb digit = a[i] >> shift & mask;
            cs_mp_addmul_pair_narrow(t, b, modulus, n, digit, (t[0] + digit * b[0]) * inverse & mask, bits);
        }
    }
    cs_mp_reduce_once(t, t[n], modulus, n);
    cs_mp_copy(r, t, n);
}

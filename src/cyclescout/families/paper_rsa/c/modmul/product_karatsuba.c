/* Algo 4's product. Plain residues start as short as the block, so it leaves out their leading zeros. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_product_karatsuba(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                     cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (splits), CS_PRODUCT(t, a, b, m));
    size_t n = m->limbs, an = cs_mp_length(a, n), bn = cs_mp_length(b, n);
    if ((an >= CS_KARATSUBA_LIMBS) & (an == bn)) {
        CS_COUNT(splits, 1);
        cs_mp_karatsuba(t, a, b, an, scratch);
    } else {
        cs_mp_mul(t, a, an, b, bn);
    }
    cs_mp_zero(t + an + bn, 2 * n - an - bn);
}

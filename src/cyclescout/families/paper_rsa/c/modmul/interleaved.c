/* Algo 3, with digits of one limb: a row of the product and a row of the reduction share each pass. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_modmul_interleaved(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                      cs_limb *scratch)
{
    size_t n = m->limbs;
    CS_TRACE_KERNEL((n), (), CS_MONTGOMERY_PRODUCT(r, a, b, m));
    const cs_limb *modulus = m->value;
    cs_limb *t = scratch, inverse = m->negated_inverse[0];
    cs_mp_zero(t, n + 1);
    /* t stays below 2m. */
    for (size_t i = 0; i < n; i++)
        cs_mp_addmul_pair(t, b, modulus, n, a[i], (t[0] + a[i] * b[0]) * inverse);
    cs_mp_reduce_once(t, t[n], modulus, n);
    cs_mp_copy(r, t, n);
}

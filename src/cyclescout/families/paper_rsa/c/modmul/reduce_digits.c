/* Algo 2's reduction, with digits of one limb. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_reduce_digits(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    size_t n = m->limbs;
    CS_TRACE_KERNEL((n), (), CS_MONTGOMERY_REDUCTION(r, t, m));
    (void)scratch;
    const cs_limb *modulus = m->value;
    cs_limb inverse = m->negated_inverse[0];
    for (size_t i = 0; i < n; i++)
        t[i] = cs_mp_addmul_1(t + i, modulus, n, t[i] * inverse);
    cs_montgomery_finish(r, t, m);
}

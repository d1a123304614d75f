/* Algo 1's reduction, as Montgomery gave it: two more whole products. The first is needed only to its low half. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_montgomery_quotient(cs_limb *q, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_LOW_PRODUCT(q, t, m->negated_inverse, m));
    (void)scratch;
    cs_mp_mul_low(q, t, m->negated_inverse, m->limbs);
}

CS_ROUTINE void cs_montgomery_cancel(cs_limb *r, cs_limb *t, const cs_limb *q, const cs_modulus *m)
{
    CS_TRACE_KERNEL((), (), CS_MONTGOMERY_REDUCTION(r, t, m));
    cs_mp_add_rows(t, m->value, m->limbs, q, m->limbs, t);
    cs_montgomery_finish(r, t, m);
}

CS_ROUTINE void cs_reduce_whole(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_limb *q = scratch;
    m->multiplier->quotient(q, t, m, scratch + m->limbs);
    cs_montgomery_cancel(r, t, q, m);
}

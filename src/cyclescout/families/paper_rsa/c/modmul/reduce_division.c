/* Algo 4's reduction: long division by the normalised modulus. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_reduce_division(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_REMAINDER(r, t, m));
    (void)scratch;
    cs_mp_remainder(r, t, cs_mp_length(t, 2 * m->limbs), &m->divisor);
}

/* A whole product, then its reduction: Algos 1, 2 and 4. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_modmul_separate(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                   cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_limb *t = scratch, *rest = scratch + 2 * m->limbs + 1;
    m->multiplier->product(t, a, b, m, rest);
    m->multiplier->reduce(r, t, m, rest);
}

#include "ct/ct.h"

CS_ROUTINE void cs_subtract_never(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((), ());
    (void)m;
    (void)flag;
    cs_mp_copy(r, a, n);
}

#include "ct/ct.h"

CS_ROUTINE void cs_subtract_if_masked(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((n), ());
    cs_subtract_masked(r, a, m, n, flag);
}

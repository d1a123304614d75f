#include "ct/ct.h"

CS_ROUTINE void cs_subtract_if_branching(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((), (subtractions, copies));
    if (flag) {
        CS_COUNT(subtractions, 1);
        cs_mp_sub(r, a, m, n);
    } else if (r != a) {
        CS_COUNT(copies, 1);
        cs_mp_copy(r, a, n);
    }
}

#include "mp/mp.h"

CS_ROUTINE void cs_mp_reduce_once(cs_limb *a, cs_limb top, const cs_limb *m, size_t n)
{
    CS_TRACE((), (overflows, subtractions));
    CS_COUNT(overflows, top != 0);
    if (top || cs_mp_compare(a, m, n) >= 0) {
        CS_COUNT(subtractions, 1);
        cs_mp_sub(a, a, m, n);
    }
}

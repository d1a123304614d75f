#include "mp/mp.h"

CS_ROUTINE void cs_mp_copy(cs_limb *restrict r, const cs_limb *restrict a, size_t n)
{
    CS_TRACE((n), ());
    CS_UNROLL
    for (size_t i = 0; i < n; i++)
        r[i] = a[i];
}

#include "mp/mp.h"

CS_ROUTINE void cs_mp_zero(cs_limb *r, size_t n)
{
    CS_TRACE((n), ());
    CS_UNROLL
    for (size_t i = 0; i < n; i++)
        r[i] = 0;
}

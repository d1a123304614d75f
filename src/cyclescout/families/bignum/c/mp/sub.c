#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_sub(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), ());
    cs_limb borrow = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_limb x = a[i], y = b[i], difference = x - y;
        r[i] = difference - borrow;
        borrow = (cs_limb)(x < y) | (cs_limb)(difference < borrow);
    }
    return borrow;
}

#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_shift_left(cs_limb *r, const cs_limb *a, size_t n, unsigned bits)
{
    CS_TRACE((n), ());
    cs_limb spilled = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_limb limb = a[i];
        r[i] = limb << bits | spilled;
        spilled = limb >> (CS_LIMB_BITS - bits);
    }
    return spilled;
}

CS_ROUTINE void cs_mp_shift_right(cs_limb *r, const cs_limb *a, size_t n, unsigned bits)
{
    CS_TRACE((n), ());
    cs_limb below = a[0];
    CS_UNROLL
    for (size_t i = 1; i < n; i++) {
        cs_limb limb = a[i];
        r[i - 1] = below >> bits | limb << (CS_LIMB_BITS - bits);
        below = limb;
    }
    r[n - 1] = below >> bits;
}

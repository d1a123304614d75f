#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_halve(cs_limb *r, size_t n, cs_limb top)
{
    CS_TRACE((n), ());
    cs_limb below = r[0];
    CS_UNROLL
    for (size_t i = 1; i < n; i++) {
        cs_limb limb = r[i];
        r[i - 1] = below >> 1 | limb << (CS_LIMB_BITS - 1);
        below = limb;
    }
    r[n - 1] = below >> 1 | top << (CS_LIMB_BITS - 1);
    return top >> 1;
}

CS_ROUTINE cs_limb cs_mp_add_halve(cs_limb *restrict r, const cs_limb *restrict a, size_t n, cs_limb top)
{
    CS_TRACE((n), ());
    cs_double_limb sum = (cs_double_limb)r[0] + a[0];
    CS_UNROLL
    for (size_t i = 1; i < n; i++) {
        cs_limb below = (cs_limb)sum;
        sum = (cs_double_limb)r[i] + a[i] + cs_high(sum);
        r[i - 1] = below >> 1 | (cs_limb)sum << (CS_LIMB_BITS - 1);
    }
    top += cs_high(sum);
    r[n - 1] = (cs_limb)sum >> 1 | top << (CS_LIMB_BITS - 1);
    return top >> 1;
}

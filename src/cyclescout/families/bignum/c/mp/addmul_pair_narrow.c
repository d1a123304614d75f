#include "mp/mp.h"

CS_ROUTINE void cs_mp_addmul_pair_narrow(cs_limb *restrict r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb x,
                                         cs_limb y, unsigned bits)
{
    CS_TRACE((n), (short_pairs));
    CS_COUNT(short_pairs, cs_short_limbs(a, n) + cs_short_limbs(b, n));
    /* Two products of 48 bits leave room, so one accumulator serves both. */
    cs_double_limb sum = cs_multiply_add(a[0], x, r[0], 0) + (cs_double_limb)b[0] * y;
    CS_UNROLL
    for (size_t i = 1; i < n; i++) {
        cs_limb below = (cs_limb)sum;
        sum = cs_multiply_add(a[i], x, r[i], cs_high(sum)) + (cs_double_limb)b[i] * y;
        r[i - 1] = below >> bits | (cs_limb)sum << (CS_LIMB_BITS - bits);
    }
    cs_limb top = r[n] + cs_high(sum);
    r[n - 1] = (cs_limb)sum >> bits | top << (CS_LIMB_BITS - bits);
    r[n] = top >> bits;
}

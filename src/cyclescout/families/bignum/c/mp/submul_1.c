#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_submul_1(cs_limb *restrict r, const cs_limb *restrict a, size_t n, cs_limb x)
{
    CS_TRACE((n), (short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, &x, 1);
    cs_limb borrow = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_double_limb owed = cs_multiply_add(a[i], x, borrow, 0);
        cs_limb limb = r[i];
        r[i] = limb - (cs_limb)owed;
        borrow = cs_high(owed) + (limb < (cs_limb)owed);
    }
    return borrow;
}

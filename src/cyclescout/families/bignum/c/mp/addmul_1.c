#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_addmul_1(cs_limb *restrict r, const cs_limb *restrict a, size_t n, cs_limb x)
{
    CS_TRACE((n), (short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, &x, 1);
    cs_limb carry = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_double_limb sum = cs_multiply_add(a[i], x, r[i], carry);
        r[i] = (cs_limb)sum;
        carry = cs_high(sum);
    }
    return carry;
}

#include "mp/mp.h"

CS_ROUTINE void cs_mp_addmul_pair(cs_limb *restrict r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb x,
                                  cs_limb y)
{
    CS_TRACE((n), (short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, &x, 1);
    CS_COUNT_SHORT(b, n, &y, 1);
    cs_double_limb first = cs_multiply_add(a[0], x, r[0], 0);
    cs_double_limb second = cs_multiply_add(b[0], y, (cs_limb)first, 0);
    CS_UNROLL
    for (size_t i = 1; i < n; i++) {
        first = cs_multiply_add(a[i], x, r[i], cs_high(first));
        second = cs_multiply_add(b[i], y, (cs_limb)first, cs_high(second));
        r[i - 1] = (cs_limb)second;
    }
    cs_double_limb top = (cs_double_limb)r[n] + cs_high(first) + cs_high(second);
    r[n - 1] = (cs_limb)top;
    r[n] = cs_high(top);
}

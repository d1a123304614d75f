#include "mp/mp.h"

CS_ROUTINE void cs_mp_mul_low(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), ());
    cs_limb dropped[4];
    cs_mp_zero(r, n);
    size_t i = 0;
    for (; i + 4 <= n; i += 4)
        cs_mp_addmul_4(r + i, a, n - i, b + i, dropped);
    for (; i < n; i++)
        cs_mp_addmul_1(r + i, a, n - i, b[i]);
}

#include "mp/mp.h"

CS_ROUTINE void cs_mp_add_rows(cs_limb *r, const cs_limb *a, size_t n, const cs_limb *x, size_t rows, cs_limb *high)
{
    CS_TRACE((rows), ());
    size_t i = 0;
    for (; i + 4 <= rows; i += 4)
        cs_mp_addmul_4(r + i, a, n, x + i, high + i);
    for (; i < rows; i++)
        high[i] = cs_mp_addmul_1(r + i, a, n, x[i]);
}

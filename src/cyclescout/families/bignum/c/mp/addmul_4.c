/* Four rows of a product in one pass, so that each limb of r is loaded and stored once for four multiplications. */
#include "mp/mp.h"

CS_ROUTINE void cs_mp_addmul_4(cs_limb *r, const cs_limb *a, size_t n, const cs_limb *x, cs_limb *high)
{
    CS_TRACE((n), (short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, x, 4);
    cs_limb x0 = x[0], x1 = x[1], x2 = x[2], x3 = x[3];
    /* What is still to be added at columns i to i + 3. */
    cs_limb c0 = 0, c1 = 0, c2 = 0, c3 = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_limb limb = a[i];
        cs_double_limb sum = cs_multiply_add(limb, x0, r[i], c0);
        r[i] = (cs_limb)sum;
        sum = cs_multiply_add(limb, x1, c1, cs_high(sum));
        c0 = (cs_limb)sum;
        sum = cs_multiply_add(limb, x2, c2, cs_high(sum));
        c1 = (cs_limb)sum;
        sum = cs_multiply_add(limb, x3, c3, cs_high(sum));
        c2 = (cs_limb)sum;
        c3 = cs_high(sum);
    }
    high[0] = c0;
    high[1] = c1;
    high[2] = c2;
    high[3] = c3;
}

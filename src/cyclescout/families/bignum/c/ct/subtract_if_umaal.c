/* One UMAAL masks a limb and adds it with the carry. */
#include "kernels/step_umaal.h"

CS_ROUTINE void cs_subtract_if_umaal(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((n), ());
    cs_limb carry = flag;
    CS_ROLLED
    for (const cs_limb *end = a + n; a != end; r += CS_BLOCK, a += CS_BLOCK, m += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++)
            r[i] = cs_step(a[i], &carry, ~m[i], flag);
    }
}

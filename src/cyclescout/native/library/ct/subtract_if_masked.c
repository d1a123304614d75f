#include "ct/ct.h"

CS_ROUTINE void cs_subtract_if_masked(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((n), ());
    cs_limb mask = cs_mask(flag), carry = flag;
    CS_ROLLED
    for (const cs_limb *end = a + n; a != end; r += CS_BLOCK, a += CS_BLOCK, m += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++)
            r[i] = cs_add_carrying(a[i], ~m[i] & mask, &carry);
    }
}

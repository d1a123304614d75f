#include "ct/ct.h"

CS_ROUTINE void cs_ct_swap_if(cs_limb *a, cs_limb *b, size_t n, cs_limb flag)
{
    CS_TRACE((n), ());
    cs_limb mask = cs_mask(flag);
    CS_ROLLED
    for (const cs_limb *end = a + n; a != end; a += CS_BLOCK, b += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++) {
            cs_limb x = a[i], y = b[i], difference = (x ^ y) & mask;
            a[i] = x ^ difference;
            b[i] = y ^ difference;
        }
    }
}

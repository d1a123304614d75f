#include "mp/mp.h"

CS_ROUTINE cs_limb cs_mp_add(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), ());
    cs_limb carry = 0;
    CS_UNROLL
    for (size_t i = 0; i < n; i++) {
        cs_double_limb sum = (cs_double_limb)a[i] + b[i] + carry;
        r[i] = (cs_limb)sum;
        carry = cs_high(sum);
    }
    return carry;
}

#include "mp/mp.h"

CS_ROUTINE size_t cs_mp_length(const cs_limb *a, size_t n)
{
    CS_TRACE((), (zero_limbs, single_limbs));
    while (n > 1 && !a[n - 1]) {
        CS_COUNT(zero_limbs, 1);
        n--;
    }
    CS_COUNT(single_limbs, n == 1);
    return n;
}

#include "mp/mp.h"

CS_ROUTINE int cs_mp_compare(const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((), (equal_limbs, ties));
    while (n--) {
        if (a[n] != b[n])
            return 2 * (a[n] > b[n]) - 1;
        CS_COUNT(equal_limbs, 1);
    }
    CS_COUNT(ties, 1);
    return 0;
}

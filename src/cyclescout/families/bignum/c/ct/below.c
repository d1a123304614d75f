#include "ct/ct.h"

CS_ROUTINE cs_limb cs_ct_below(const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), ());
    /* b + (2^(32n) - 1 - a) overflows exactly if b > a. */
    cs_limb carry = 0;
    CS_ROLLED
    for (size_t i = 0; i < n; i++)
        cs_add_carrying(b[i], cs_opaque(~a[i]), &carry);
    return carry;
}

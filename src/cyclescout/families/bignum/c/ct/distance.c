#include "ct/ct.h"

CS_ROUTINE cs_limb cs_ct_distance(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), ());
    cs_limb carry = 1;
    CS_ROLLED
    for (size_t at = 0; at < n; at += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++)
            r[at + i] = cs_add_carrying(a[at + i], cs_opaque(~b[at + i]), &carry);
    }
    carry ^= 1;
    cs_limb negative = cs_mask(carry);
    CS_ROLLED
    for (size_t at = 0; at < n; at += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++)
            r[at + i] = cs_add_carrying(r[at + i] ^ negative, 0, &carry);
    }
    return negative;
}

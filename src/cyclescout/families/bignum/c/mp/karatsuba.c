/* Karatsuba and Ofman's product, in the form that subtracts the halves, so that no factor outgrows a half. */
#include "mp/mp.h"

/* r = |a - b|. True if a - b is negative. */
CS_INLINE bool distance(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n)
{
    bool negative = cs_mp_compare(a, b, n) < 0;
    cs_mp_sub(r, negative ? b : a, negative ? a : b, n);
    return negative;
}

CS_ROUTINE void cs_mp_karatsuba(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb *scratch)
{
    CS_TRACE((n), (negative_halves, additions));
    size_t half = n / 2, even = 2 * half;
    cs_limb *middle = scratch, *cross = scratch + even;

    bool a_negative = distance(middle, a, a + half, half);
    bool b_negative = distance(middle + half, b, b + half, half);
    CS_COUNT(negative_halves, a_negative + b_negative);
    cs_mp_mul(cross, middle, half, middle + half, half);
    cs_mp_mul(r, a, half, b, half);
    cs_mp_mul(r + even, a + half, half, b + half, half);

    /* a0 b1 + a1 b0 = a0 b0 + a1 b1 - (a0 - a1)(b0 - b1), which is never negative. */
    cs_limb carry = cs_mp_add(middle, r, r + even, even);
    if (a_negative != b_negative) {
        CS_COUNT(additions, 1);
        carry += cs_mp_add(middle, middle, cross, even);
    } else {
        carry -= cs_mp_sub(middle, middle, cross, even);
    }
    carry += cs_mp_add(r + half, r + half, middle, even);
    cs_mp_propagate(r + half + even, carry);

    if (even < n) {
        r[2 * even] = cs_mp_addmul_1(r + even, a, even, b[even]);
        r[2 * even + 1] = cs_mp_addmul_1(r + even, b, n, a[even]);
    }
}

/* Products of transforms. Whole sums are reduced, not their terms. */
#include "ml_dsa/ring.h"

CS_INLINE int32_t long_dot(const int32_t *a, const int32_t *b, unsigned width)
{
    int64_t sum = 0;
    LATTICE_EACH(j, width)
        sum += (int64_t)a[CS_COEFFICIENTS * j] * b[CS_COEFFICIENTS * j];
    return cs_dsa_montgomery(sum);
}

/* x / 2^13 mod q, since q is 1023 * 2^13 + 1. */
CS_INLINE int32_t without_digit(int32_t x)
{
    return (x >> 13) - (x & 8191) * 1023;
}

/* In digits of 13 bits. The middle sum is the largest: seven terms of 2^28 + 2^23. */
CS_INLINE int32_t short_dot(const int32_t *a, const int32_t *b, unsigned width)
{
    int32_t low = 0, middle = 0, high = 0;
    LATTICE_EACH(j, width) {
        const int32_t x = a[CS_COEFFICIENTS * j], y = b[CS_COEFFICIENTS * j];
        low += (x & 8191) * (y & 8191);
        middle += (x & 8191) * (y >> 13) + (x >> 13) * (y & 8191);
        high += (x >> 13) * (y >> 13);
        lattice_complete(&low, &middle, &high);
    }
    return cs_dsa_settled(high + without_digit(middle + without_digit(low)));
}

#define POINTWISE(name, operator, dot, width, in_a_pass)                                                               \
    CS_ROUTINE void name(int32_t *result, const int32_t *a, const int32_t *b, unsigned count)                          \
    {                                                                                                                  \
        CS_TRACE((), (slices));                                                                                        \
        CS_COUNT(slices, count / CS_DSA_SLICE);                                                                        \
        LATTICE_ROLLED                                                                                                 \
        for (const int32_t *const end = a + count; a != end; result += in_a_pass, a += in_a_pass, b += in_a_pass) {    \
            LATTICE_EACH(i, in_a_pass)                                                                                 \
                result[i] operator dot(a + i, b + i, width);                                                           \
        }                                                                                                              \
    }

/*
 * Digits of CS_DIGIT_BITS bits, so short that a whole column fits in a CS_COLUMN_TYPE: its products are added without
 * a thought for carries, and the sum is split once. So CS_ROWS * 4^CS_DIGIT_BITS is at most the type's range.
 * step_portable.h and pass.h have the contracts.
 */
#include "kernels/kernel.h"

#define CS_LAZY_COLUMNS

typedef CS_COLUMN_TYPE cs_pending;

CS_INLINE cs_limb cs_digit(cs_pending x)
{
    return (cs_limb)x & (((cs_limb)1 << CS_DIGIT_BITS) - 1);
}

CS_INLINE cs_limb cs_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    cs_pending sum = (cs_pending)x * y + t + *carry;
    *carry = (cs_limb)(sum >> CS_DIGIT_BITS);
    return cs_digit(sum);
}

CS_INLINE cs_limb cs_small_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    cs_limb sum = x * y + t + *carry;
    *carry = sum >> CS_DIGIT_BITS;
    return cs_digit(sum);
}

CS_INLINE cs_limb cs_column(cs_pending *pending, cs_limb t, cs_limb a, const cs_limb *x, size_t rows)
{
    cs_pending sum = pending[0] + t + (rows ? (cs_pending)a * x[0] : 0);
    CS_UNROLL_ALL
    for (size_t k = 1; k < CS_ROWS; k++)
        pending[k - 1] = pending[k] + (k < rows ? (cs_pending)a * x[k] : 0);
    pending[CS_ROWS - 1] = 0;
    pending[0] += sum >> CS_DIGIT_BITS;
    return cs_digit(sum);
}

CS_INLINE cs_limb cs_drain(cs_pending *pending)
{
    return cs_column(pending, 0, 0, NULL, 0);
}

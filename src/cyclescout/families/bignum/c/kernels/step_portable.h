/* 32-bit limbs, with the compiler's long multiplication. */
#include "kernels/kernel.h"

/* Returns the low digit of t + *carry + x y, and leaves the high one in *carry. */
CS_INLINE cs_limb cs_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    cs_double_limb sum = cs_multiply_add(x, y, t, *carry);
    *carry = cs_high(sum);
    return (cs_limb)sum;
}

/* The same for a y that is the constant 1 or 2. */
#define cs_small_step cs_step

/* 32-bit limbs, with no multiplication longer than 16 by 16 bits. step_portable.h has the contracts. */
#include "kernels/kernel.h"

CS_INLINE cs_limb cs_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    cs_double_limb sum = cs_multiply_add_halves(x, y, t, *carry);
    *carry = cs_high(sum);
    return (cs_limb)sum;
}

CS_INLINE cs_limb cs_small_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    cs_limb low = cs_add_carrying(t, x << (y - 1), carry);
    *carry += y == 2 ? x >> (CS_LIMB_BITS - 1) : 0;
    return low;
}

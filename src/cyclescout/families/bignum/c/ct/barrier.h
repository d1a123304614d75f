/*
 * Masks, and the library's only optimisation barrier.
 *
 * A compiler that sees that a value is 0 or all ones may turn arithmetic on it back into a branch, so every mask
 * passes through cs_opaque. That is a precaution and no proof: constant time is tested on the compiled code.
 */
#ifndef CS_BARRIER_H
#define CS_BARRIER_H

#include "mp/mp.h"

CS_INLINE cs_limb cs_opaque(cs_limb x)
{
#ifdef __GNUC__
    __asm__("" : "+r"(x));
    return x;
#else
    volatile cs_limb hidden = x;
    return hidden;
#endif
}

/* All ones if the bit is 1, and zero if it is 0. */
CS_INLINE cs_limb cs_mask(cs_limb bit)
{
    return cs_opaque(0 - cs_opaque(bit));
}

/* All ones if x < y. Where the top bits differ y's decides, and elsewhere that of the difference. */
CS_INLINE cs_limb cs_mask_below(cs_limb x, cs_limb y)
{
    cs_limb difference = cs_opaque(x - y);
    return cs_mask((difference ^ ((x ^ y) & (y ^ difference))) >> (CS_LIMB_BITS - 1));
}

#endif

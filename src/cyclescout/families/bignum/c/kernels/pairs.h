/*
 * 64-bit digits, for a little-endian core with registers that wide. Each is two limbs in memory, so nothing outside the
 * kernel changes. Those are aligned to 4 bytes only, and RISC-V moves the halves one by one.
 *
 * The including file may name a function with the contract of cs_step, in step_portable.h, as CS_PAIR_STEP.
 */
#include "kernels/kernel.h"

#define CS_WORD_LIMBS 2
typedef uint64_t __attribute__((aligned(4), may_alias)) cs_word;

/* One of Newton's steps doubles the bits that are right. */
CS_INLINE cs_word cs_word_inverse(const cs_word *m, cs_limb inverse)
{
    return inverse * (2 + m[0] * inverse);
}

CS_INLINE cs_word cs_step(cs_word t, cs_word *carry, cs_word x, cs_word y)
{
#ifdef CS_PAIR_STEP
    uint64_t high = *carry, low = CS_PAIR_STEP(t, &high, x, y);
    *carry = high;
    return low;
#else
    __extension__ const unsigned __int128 sum = (unsigned __int128)x * y + t + *carry;
    *carry = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
#endif
}

#define cs_small_step cs_step

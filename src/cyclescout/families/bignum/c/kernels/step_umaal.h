/* 32-bit limbs, with Arm's UMAAL, which is a whole step. step_portable.h has the contracts. */
#include "ct/thumb.h"

#ifdef CS_UMAAL_ASSEMBLY
#include "kernels/kernel.h"

CS_INLINE cs_limb cs_step(cs_limb t, cs_limb *carry, cs_limb x, cs_limb y)
{
    __asm__("umaal %0, %1, %2, %3" : "+r"(t), "+r"(*carry) : "r"(x), "r"(y));
    return t;
}

#define cs_small_step cs_step
#else
#include "kernels/step_portable.h"
#endif

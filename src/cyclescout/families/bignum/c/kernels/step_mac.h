/* 32-bit limbs, with the custom multiply-accumulate, which is a whole step. step_portable.h has the contracts. */
#include "extensions/mac.h"
#include "kernels/kernel.h"

#define cs_step cs_mac32
#define cs_small_step cs_mac32

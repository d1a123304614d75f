/* Whole blocks for the Cortex-M0 and M0+, by Karatsuba's method down to four limbs. */
#define CS_KERNEL(routine) cs_thumb32_r32u32_##routine

#include "kernels/blocks_thumb.h"

#include "kernels/blocks.h"

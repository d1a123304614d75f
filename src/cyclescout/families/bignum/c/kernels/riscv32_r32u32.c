/* Whole blocks for RV32IM, by Karatsuba's method down to four limbs. */
#define CS_KERNEL(routine) cs_riscv32_r32u32_##routine
#define CS_OWN_SELECT

#include "kernels/blocks_riscv.h"

#include "kernels/blocks.h"

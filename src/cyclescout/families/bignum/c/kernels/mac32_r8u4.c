/* Eight rows of the multiply-accumulate, unrolled. */
#define CS_KERNEL(routine) cs_mac32_r8u4_##routine
#define CS_ROWS 8
#define CS_COLUMNS 4

#include "kernels/step_mac.h"

#include "kernels/routines.h"

/* Four rows of the multiply-accumulate, in little code. */
#define CS_KERNEL(routine) cs_mac32_r4u1_##routine
#define CS_ROWS 4
#define CS_COLUMNS 1

#include "kernels/step_mac.h"

#include "kernels/routines.h"

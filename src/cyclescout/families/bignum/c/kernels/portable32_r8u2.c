/* Eight rows, for cores with 32 registers. With more columns to a loop, compilers spill. */
#define CS_KERNEL(routine) cs_portable32_r8u2_##routine
#define CS_ROWS 8
#define CS_COLUMNS 2

#include "kernels/step_portable.h"

#include "kernels/routines.h"

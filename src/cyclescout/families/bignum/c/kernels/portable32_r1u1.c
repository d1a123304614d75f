/* The smallest kernel. */
#define CS_KERNEL(routine) cs_portable32_r1u1_##routine
#define CS_ROWS 1
#define CS_COLUMNS 1

#include "kernels/step_portable.h"

#include "kernels/routines.h"

/* Four rows, unrolled. */
#define CS_KERNEL(routine) cs_portable32_r4u4_##routine
#define CS_ROWS 4
#define CS_COLUMNS 4

#include "kernels/step_portable.h"

#include "kernels/routines.h"

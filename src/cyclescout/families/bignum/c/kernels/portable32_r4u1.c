/* Four rows share each load and store. */
#define CS_KERNEL(routine) cs_portable32_r4u1_##routine
#define CS_ROWS 4
#define CS_COLUMNS 1

#include "kernels/step_portable.h"

#include "kernels/routines.h"

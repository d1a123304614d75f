/* One unrolled row, as most libraries have it. */
#define CS_KERNEL(routine) cs_portable32_r1u4_##routine
#define CS_ROWS 1
#define CS_COLUMNS 4

#include "kernels/step_portable.h"

#include "kernels/routines.h"

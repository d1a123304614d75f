/* No long multiplication. */
#define CS_KERNEL(routine) cs_halves32_r1u4_##routine
#define CS_ROWS 1
#define CS_COLUMNS 4

#include "kernels/step_halves.h"

#include "kernels/routines.h"

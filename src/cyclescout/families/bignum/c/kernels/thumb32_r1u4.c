/* The Cortex-M0+'s loop, unrolled. */
#define CS_KERNEL(routine) cs_thumb32_r1u4_##routine
#define CS_ROWS 1
#define CS_COLUMNS 4

#include "kernels/step_thumb.h"

#include "kernels/routines.h"

/* The Cortex-M0+'s loop, rolled. */
#define CS_KERNEL(routine) cs_thumb32_r1u1_##routine
#define CS_ROWS 1
#define CS_COLUMNS 1

#include "kernels/step_thumb.h"

#include "kernels/routines.h"

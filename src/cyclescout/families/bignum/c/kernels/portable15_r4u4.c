/* Four products of 15-bit digits fit in 32 bits. */
#define CS_KERNEL(routine) cs_portable15_r4u4_##routine
#define CS_ROWS 4
#define CS_COLUMNS 4
#define CS_DIGIT_BITS 15
#define CS_COLUMN_TYPE uint32_t

#include "kernels/step_lazy.h"

#include "kernels/routines.h"

/* Four products of 30-bit digits fit in 64 bits. */
#define CS_KERNEL(routine) cs_portable30_r4u4_##routine
#define CS_ROWS 4
#define CS_COLUMNS 4
#define CS_DIGIT_BITS 30
#define CS_COLUMN_TYPE uint64_t

#include "kernels/step_lazy.h"

#include "kernels/routines.h"

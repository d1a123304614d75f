/* One product of 16-bit digits, with two more digits, fits in 32 bits. */
#define CS_KERNEL(routine) cs_portable16_r1u4_##routine
#define CS_ROWS 1
#define CS_COLUMNS 4
#define CS_DIGIT_BITS 16
#define CS_COLUMN_TYPE uint32_t

#include "kernels/step_lazy.h"

#include "kernels/routines.h"

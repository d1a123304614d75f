/* Four rows of UMAAL, unrolled. A fifth would not fit in the registers. */
#define CS_KERNEL(routine) cs_umaal32_r4u4_##routine
#define CS_ROWS 4
#define CS_COLUMNS 4

#include "kernels/step_umaal_rows.h"

#include "kernels/routines.h"

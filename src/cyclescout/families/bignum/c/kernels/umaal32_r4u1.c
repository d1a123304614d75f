/* Four rows of UMAAL. */
#define CS_KERNEL(routine) cs_umaal32_r4u1_##routine
#define CS_ROWS 4
#define CS_COLUMNS 1

#include "kernels/step_umaal_rows.h"

#include "kernels/routines.h"

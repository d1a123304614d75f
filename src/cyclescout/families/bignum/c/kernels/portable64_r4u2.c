/* Four rows of 64-bit digits. It is empty where the compiler has no 128-bit product. */
#define CS_KERNEL(routine) cs_portable64_r4u2_##routine
#define CS_ROWS 4
#define CS_COLUMNS 2

#include "kernels/kernel.h"

#ifdef __SIZEOF_INT128__
#include "kernels/pairs.h"

#include "kernels/routines.h"
#endif

/* Four rows of the 64-bit multiply-accumulate. It is empty where the compiler has no 128-bit product. */
#define CS_KERNEL(routine) cs_mac64_r4u4_##routine
#define CS_ROWS 4
#define CS_COLUMNS 4

#include "extensions/mac.h"

#ifdef __SIZEOF_INT128__
#define CS_PAIR_STEP cs_mac64
#include "kernels/pairs.h"

#include "kernels/routines.h"
#endif

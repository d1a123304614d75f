#include <stdint.h>

#define DIVSTEPS cs_curve_divsteps_15
#define NAMED(name) name##_15

enum { BITS = 15, UNROLLING = 3 };
/* A limb's sum is below 2^30 + 2^29 + 2^16. */
typedef int32_t wide;

#include "curve/divsteps.h"

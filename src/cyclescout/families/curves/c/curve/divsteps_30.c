#include <stdint.h>

#define DIVSTEPS cs_curve_divsteps_30
#define NAMED(name) name##_30

enum { BITS = 30, UNROLLING = 5 };
typedef int64_t wide;

#include "curve/divsteps.h"

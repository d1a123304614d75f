/* 2^384 - 2^128 - 2^96 + 2^32 - 1, in limbs of 28 bits. */
#include <stdint.h>

#define NAMED(name) cs_p384_reduced_##name

enum { N = 12, LIMBS = 14, BITS = 28, INVERSE = 1 };
static const int32_t prime[LIMBS] = {-1, 1 << 4, [3] = -(1 << 12), [4] = -(1 << 16), [13] = 1 << 20};

#include "field/reduced.h"

/* 2^256 - 2^224 + 2^192 + 2^96 - 1, in limbs of 29 bits. */
#include <stdint.h>

#define NAMED(name) cs_p256_reduced_##name

enum { N = 8, LIMBS = 9, BITS = 29, INVERSE = 1 };
static const int32_t prime[LIMBS] = {-1, [3] = 1 << 9, [6] = 1 << 18, [7] = -(1 << 21), [8] = 1 << 24};

#include "field/reduced.h"

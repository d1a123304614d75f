/* 2^384 - 2^128 - 2^96 + 2^32 - 1, in words of 32 bits. */
#include <stdint.h>

#define NAMED(name) cs_p384_##name

enum { N = 12 };
static const uint32_t prime[N] = {~0u, 0, 0, ~0u, ~1u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u};
static const int8_t digits[N] = {[1] = 1, [3] = -1, [4] = -1};

#include "field/saturated.h"

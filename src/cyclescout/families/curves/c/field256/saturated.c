/* 2^256 - 2^224 + 2^192 + 2^96 - 1, in words of 32 bits. */
#include <stdint.h>

#define NAMED(name) cs_p256_##name

enum { N = 8 };
static const uint32_t prime[N] = {~0u, ~0u, ~0u, 0, 0, 0, 1, ~0u};
static const int8_t digits[N] = {[3] = 1, [6] = 1, [7] = -1};

#include "field/saturated.h"

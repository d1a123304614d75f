/* 2^255 - 19, in limbs of 29 bits. */
#include <stdint.h>

#define NAMED(name) cs_p25519_reduced_##name
#define HAS_A24

enum { N = 8, LIMBS = 9, BITS = 29, INVERSE = 0x86bca1b };
static const int32_t prime[LIMBS] = {-19, [8] = 1 << 23};

#include "field/reduced.h"

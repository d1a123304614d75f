#include <stdint.h>

typedef uint32_t word, element;
#define NAME(part) cs_des_##part##_32
#include "symmetric/des/bitslice.h"

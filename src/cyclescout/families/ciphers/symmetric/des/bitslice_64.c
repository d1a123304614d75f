#include <stdint.h>

typedef uint64_t word, element;
#define NAME(part) cs_des_##part##_64
#include "symmetric/des/bitslice.h"

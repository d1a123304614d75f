#define BLOCK_BYTES 16
#define MODE(name) cs_##name##_128
#include "symmetric/common/modes.h"

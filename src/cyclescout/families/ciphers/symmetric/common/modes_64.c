#define BLOCK_BYTES 8
#define MODE(name) cs_##name##_64
#include "symmetric/common/modes.h"

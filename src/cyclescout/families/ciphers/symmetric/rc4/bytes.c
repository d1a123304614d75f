#include <stdint.h>

typedef uint8_t cell;
#define NAME(part) cs_rc4_bytes_##part
#include "symmetric/rc4/rc4.h"

#include <stdint.h>

typedef uint32_t cell;
#define NAME(part) cs_rc4_words_##part
#include "symmetric/rc4/rc4.h"

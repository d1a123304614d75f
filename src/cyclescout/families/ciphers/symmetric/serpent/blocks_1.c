#include <stdint.h>

typedef uint32_t word;
#include "symmetric/serpent/rounds.h"

VARIANT(1_rolled, false)
VARIANT(1_unrolled, true)

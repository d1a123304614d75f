#include "symmetric/idea/rounds.h"

VARIANTS(, CS_ORDINARY)

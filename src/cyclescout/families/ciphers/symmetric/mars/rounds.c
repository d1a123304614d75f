#include "symmetric/mars/rounds.h"

VARIANTS(, CS_ORDINARY)

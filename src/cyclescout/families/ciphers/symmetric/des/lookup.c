#include "symmetric/des/lookup.h"

VARIANTS(, CS_ORDINARY)

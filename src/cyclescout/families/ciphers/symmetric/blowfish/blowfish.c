#include "symmetric/blowfish/rounds.h"

VARIANTS(, CS_ORDINARY)

#include "symmetric/idea/rounds.h"

#if CS_MULMOD
VARIANTS(_mulmod, CS_MULMOD)
#endif

#include "symmetric/rc6/rounds.h"

#if CS_ROLX
VARIANTS(_rolx, CS_ROLX)
#endif

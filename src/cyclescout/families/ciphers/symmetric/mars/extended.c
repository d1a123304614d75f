#include "symmetric/mars/rounds.h"

#if CS_ROLX
VARIANTS(_rolx, CS_ROLX)
#endif

#if CS_SBOX
VARIANTS(_sbox, CS_SBOX)
#endif

#if CS_ROLX && CS_SBOX
VARIANTS(_rolx_sbox, CS_ROLX | CS_SBOX)
#endif

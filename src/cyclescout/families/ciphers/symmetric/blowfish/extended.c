#include "symmetric/blowfish/rounds.h"

#if CS_SBOX
VARIANTS(_sbox, CS_SBOX)
#endif

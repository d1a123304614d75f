#include "symmetric/des/lookup.h"

#if CS_ROLX
VARIANTS(_rolx, CS_ROLX)
#endif

#if CS_SBOX
VARIANTS(_sbox, CS_SBOX)
#endif

#if CS_XBOX
VARIANTS(_xbox, CS_XBOX)
#endif

#if CS_ROLX && CS_SBOX
VARIANTS(_rolx_sbox, CS_ROLX | CS_SBOX)
#endif

#if CS_ROLX && CS_XBOX
VARIANTS(_rolx_xbox, CS_ROLX | CS_XBOX)
#endif

#if CS_SBOX && CS_XBOX
VARIANTS(_sbox_xbox, CS_SBOX | CS_XBOX)
#endif

#if CS_ROLX && CS_SBOX && CS_XBOX
VARIANTS(_rolx_sbox_xbox, CS_ROLX | CS_SBOX | CS_XBOX)
#endif

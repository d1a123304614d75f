#include "symmetric/twofish/rounds.h"

#define VARIANTS(suffix, uses)                                                                                         \
    BOTH_DIRECTIONS(full_rolled##suffix, CS_TWOFISH_FULL, false, uses)                                                 \
    BOTH_DIRECTIONS(full_unrolled##suffix, CS_TWOFISH_FULL, true, uses)

#if CS_ROLX
VARIANTS(_rolx, CS_ROLX)
#endif

#if CS_SBOX
CS_ROUTINE void cs_twofish_key_full_sbox(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((), ());
    cs_twofish_key_full(ALIGNED(context), key, key_bytes);
    cs_sbox_sync();
}

VARIANTS(_sbox, CS_SBOX)
#endif

#if CS_ROLX && CS_SBOX
VARIANTS(_rolx_sbox, CS_ROLX | CS_SBOX)
#endif

#include <stdint.h>

typedef uint32_t cell;
#define NAME(part) cs_rc4_words_##part
#include "symmetric/rc4/rc4.h"

#if CS_SBOX
CS_ROUTINE void cs_rc4_words_key_sbox(void *context, const uint8_t *key, size_t key_bytes, const uint8_t *iv)
{
    CS_TRACE((), ());
    rc4_context *const rc4 = STATE(context, CS_SBOX);
    cs_rc4_words_key(rc4, key, key_bytes, iv);
    CS_UNROLL_BY(4)
    for (size_t i = 0; i < 256; i++)
        rc4->cells[i] *= 4;
}

BY_1(cs_rc4_words_by_1_sbox, CS_SBOX)
BY_4(cs_rc4_words_by_4_sbox, CS_SBOX)
#endif

#if CS_ROLX && CS_SBOX
BY_4(cs_rc4_words_by_4_rolx_sbox, CS_ROLX | CS_SBOX)
#endif

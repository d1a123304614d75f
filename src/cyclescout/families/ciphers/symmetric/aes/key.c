#include "symmetric/aes/schedule.h"

CS_INLINE uint32_t substitute(uint32_t x)
{
    const uint8_t *sbox = cs_aes_encrypt_sbox;
    return sbox[cs_byte(x, 0)] | (uint32_t)sbox[cs_byte(x, 1)] << 8 | (uint32_t)sbox[cs_byte(x, 2)] << 16 |
           (uint32_t)sbox[cs_byte(x, 3)] << 24;
}

CS_ROUTINE void cs_aes_encrypt_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    expand_key(context, key, key_bytes);
}

CS_ROUTINE void cs_aes_decrypt_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    cs_aes_encrypt_key(context, key, key_bytes);
    cs_aes_context *aes = context;
    uint32_t *const first = aes->round_keys, *const last = first + 4 * aes->rounds;
    CS_ROLLED
    for (uint32_t *w = first + 4; w != last; w++)
        *w = cs_aes_unmix(*w);
    CS_ROLLED
    for (uint32_t *low = first, *high = last; low < high; low += 4, high -= 4) {
        CS_UNROLL_BY(4)
        for (size_t i = 0; i < 4; i++) {
            uint32_t kept = low[i];
            low[i] = high[i];
            high[i] = kept;
        }
    }
}

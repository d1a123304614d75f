/* The key schedule. The including file defines `substitute`: the S-box on each byte of a word. */
#include "symmetric/aes/aes.h"

CS_INLINE uint32_t substitute(uint32_t x);

CS_INLINE void expand_key(cs_aes_context *aes, const uint8_t *key, size_t key_bytes)
{
    const size_t key_words = key_bytes / 4;
    aes->rounds = (uint32_t)key_words + 6;
    uint32_t *w = aes->round_keys, *const end = w + 4 * (aes->rounds + 1), last = 0;
    for (size_t i = 0; i < key_words; i++)
        last = *w++ = cs_load_le32(key + 4 * i);
    const uint32_t *earlier = aes->round_keys;
    for (uint32_t constant = 1;; constant = cs_aes_double(constant)) {
        last = substitute(cs_rotr32(last, 8)) ^ constant;
        CS_UNROLL_BY(4)
        for (size_t i = 0; i < 4; i++)
            *w++ = last ^= *earlier++;
        if (w == end)
            return;
        if (key_words == 8)
            last = substitute(last);
        for (size_t i = 4; i < key_words; i++)
            *w++ = last ^= *earlier++;
    }
}

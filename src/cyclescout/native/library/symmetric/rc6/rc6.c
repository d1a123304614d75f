/*
 * RC6 with 32-bit words and 20 rounds. The context is the 44 round keys.
 *
 * It looks nothing up, but it multiplies secrets and rotates by them: it is constant time only where those are.
 */
#include "symmetric/common/rounds.h"

enum { KEYS = 44 };

CS_ROUTINE void cs_rc6_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    uint32_t *const keys = context, mixed[8], a = 0, b = 0;
    const size_t words = key_bytes / 4;
    CS_ROLLED
    for (size_t i = 0; i < words; i++)
        mixed[i] = cs_load_le32(key + 4 * i);
    CS_REPEAT(false, i, KEYS, keys[i] = 0xb7e15163 + i * 0x9e3779b9);
    CS_ROLLED
    for (size_t pass = 0, j = 0; pass < 3; pass++) {
        CS_ROLLED
        for (size_t i = 0; i < KEYS; i++) {
            a = keys[i] = cs_rotl32(keys[i] + a + b, 3);
            b = mixed[j] = cs_rotl32(mixed[j] + a + b, a + b);
            j = j + 1 == words ? 0 : j + 1;
        }
    }
}

CS_INLINE uint32_t scrambled(uint32_t x)
{
    return cs_rotl32(x * (2 * x + 1), 5);
}

/* After four rounds every word is back in its place, so none is ever moved. */
CS_INLINE void four_rounds(uint32_t s[4], const uint32_t keys[8], bool inverse)
{
    CS_EACH(step, 4) {
        const unsigned r = inverse ? 3 - step : step;
        const uint32_t t = scrambled(s[(r + 1) % 4]), u = scrambled(s[(r + 3) % 4]);
        uint32_t *const a = &s[r], *const c = &s[(r + 2) % 4];
        *a = inverse ? cs_rotr32(*a - keys[2 * r], u) ^ t : cs_rotl32(*a ^ t, u) + keys[2 * r];
        *c = inverse ? cs_rotr32(*c - keys[2 * r + 1], t) ^ u : cs_rotl32(*c ^ u, t) + keys[2 * r + 1];
    }
}

CS_INLINE void one_block(const uint32_t *keys, uint8_t *output, const uint8_t *input, bool inverse, bool is_unrolled)
{
    uint32_t s[4];
    CS_EACH(i, 4) s[i] = cs_get_word(input, i);
    if (inverse)
        s[0] -= keys[42], s[2] -= keys[43];
    else
        s[1] += keys[0], s[3] += keys[1];
    CS_REPEAT(is_unrolled, pass, 5, four_rounds(s, keys + 2 + 8 * (inverse ? 4 - pass : pass), inverse));
    if (inverse)
        s[1] -= keys[0], s[3] -= keys[1];
    else
        s[0] += keys[42], s[2] += keys[43];
    CS_EACH(i, 4) cs_put_word(output, i, s[i]);
}

CS_BLOCK_BY_BLOCK(cs_rc6_encrypt_rolled, 16, one_block, false, false)
CS_BLOCK_BY_BLOCK(cs_rc6_encrypt_unrolled, 16, one_block, false, true)
CS_BLOCK_BY_BLOCK(cs_rc6_decrypt_rolled, 16, one_block, true, false)
CS_BLOCK_BY_BLOCK(cs_rc6_decrypt_unrolled, 16, one_block, true, true)

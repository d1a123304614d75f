#include "symmetric/blowfish/blowfish.h"

enum { KEYS = CS_BLOWFISH_KEYS, WORDS = CS_BLOWFISH_WORDS };

CS_INLINE uint32_t scrambled(const uint32_t *state, uint32_t x)
{
    const uint32_t(*const s)[256] = (const uint32_t(*)[256])(state + KEYS);
    return ((s[0][cs_byte(x, 3)] + s[1][cs_byte(x, 2)]) ^ s[2][cs_byte(x, 1)]) + s[3][cs_byte(x, 0)];
}

CS_INLINE void encipher(const uint32_t *state, uint32_t halves[2], bool is_unrolled)
{
    uint32_t left = halves[0] ^ state[0], right = halves[1];
    CS_REPEAT(is_unrolled, pass, 8, {
        right ^= state[2 * pass + 1] ^ scrambled(state, left);
        left ^= state[2 * pass + 2] ^ scrambled(state, right);
    });
    halves[0] = right ^ state[KEYS - 1];
    halves[1] = left;
}

CS_INLINE void one_block(const uint32_t *state, uint8_t *output, const uint8_t *input, bool is_unrolled)
{
    uint32_t halves[2] = {cs_load_be32(input), cs_load_be32(input + 4)};
    encipher(state, halves, is_unrolled);
    cs_store_be32(output, halves[0]);
    cs_store_be32(output + 4, halves[1]);
}

/* The state encrypts one block 521 times, and each result replaces two of its words. */
CS_INLINE void set_key(uint32_t *state, const uint8_t *key, size_t key_bytes, bool inverse, bool is_unrolled)
{
    cs_copy(state, cs_blowfish_pi, sizeof cs_blowfish_pi);
    uint32_t word = 0, halves[2] = {0, 0};
    CS_ROLLED
    for (size_t i = 0, at = 0; i < KEYS; state[i++] ^= word) {
        CS_EACH(byte, 4) {
            word = word << 8 | key[at++];
            at &= -(size_t)(at != key_bytes);
        }
    }
    CS_ROLLED
    for (uint32_t *next = state; next != state + WORDS; next += 2) {
        encipher(state, halves, is_unrolled);
        next[0] = halves[0];
        next[1] = halves[1];
    }
    CS_ROLLED
    for (uint32_t *low = state, *high = state + KEYS - 1; inverse && low < high; low++, high--)
        word = *low, *low = *high, *high = word;
}

#define KEY_SETUP(name, inverse, is_unrolled)                                                                          \
    CS_ROUTINE void name(void *context, const uint8_t *key, size_t key_bytes)                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        set_key(context, key, key_bytes, inverse, is_unrolled);                                                        \
    }

KEY_SETUP(cs_blowfish_encrypt_key_rolled, false, false)
KEY_SETUP(cs_blowfish_encrypt_key_unrolled, false, true)
KEY_SETUP(cs_blowfish_decrypt_key_rolled, true, false)
KEY_SETUP(cs_blowfish_decrypt_key_unrolled, true, true)
CS_BLOCK_BY_BLOCK(cs_blowfish_rolled, 8, one_block, false)
CS_BLOCK_BY_BLOCK(cs_blowfish_unrolled, 8, one_block, true)

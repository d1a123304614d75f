#include "symmetric/blowfish/blowfish.h"
#include "symmetric/common/extended.h"

enum { KEYS = CS_BLOWFISH_KEYS, WORDS = CS_BLOWFISH_WORDS };

#define STATE(context, uses) (CS_USES(uses, CS_SBOX) ? cs_aligned_state(context, 4 * KEYS) : (context))

/* Key set-up changes the S-boxes that it reads. */
#define BY_SBOX(box) (is_keying ? cs_sbox_aliased(s[box], x, 0, 3 - box) : cs_sbox(s[box], x, box, 3 - box))
#define S(box) (CS_USES(uses, CS_SBOX) ? BY_SBOX(box) : s[box][cs_byte(x, 3 - box)])

CS_INLINE uint32_t scrambled(const uint32_t *state, uint32_t x, bool is_keying, unsigned uses)
{
    const uint32_t(*const s)[256] = (const uint32_t(*)[256])(state + KEYS);
    return ((S(0) + S(1)) ^ S(2)) + S(3);
}

CS_INLINE void encipher(const uint32_t *state, uint32_t halves[2], bool is_keying, bool is_unrolled, unsigned uses)
{
    uint32_t left = halves[0] ^ state[0], right = halves[1];
    CS_REPEAT(is_unrolled, pass, 8, {
        right ^= state[2 * pass + 1] ^ scrambled(state, left, is_keying, uses);
        left ^= state[2 * pass + 2] ^ scrambled(state, right, is_keying, uses);
    });
    halves[0] = right ^ state[KEYS - 1];
    halves[1] = left;
}

CS_INLINE void one_block(const void *context, uint8_t *output, const uint8_t *input, bool is_unrolled, unsigned uses)
{
    uint32_t halves[2] = {cs_load_be32(input), cs_load_be32(input + 4)};
    encipher(STATE(context, uses), halves, false, is_unrolled, uses);
    cs_store_be32(output, halves[0]);
    cs_store_be32(output + 4, halves[1]);
}

/* The state encrypts one block 521 times, and each result replaces two of its words. */
CS_INLINE void set_key(uint32_t *state, const uint8_t *key, size_t key_bytes, bool inverse, bool is_unrolled,
                       unsigned uses)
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
        encipher(state, halves, true, is_unrolled, uses);
        next[0] = halves[0];
        next[1] = halves[1];
    }
    CS_ROLLED
    for (uint32_t *low = state, *high = state + KEYS - 1; inverse && low < high; low++, high--)
        word = *low, *low = *high, *high = word;
    if (CS_USES(uses, CS_SBOX))
        cs_sbox_sync();
}

#define KEY_SETUP(name, inverse, is_unrolled, uses)                                                                    \
    CS_ROUTINE void name(void *context, const uint8_t *key, size_t key_bytes)                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        set_key(STATE(context, uses), key, key_bytes, inverse, is_unrolled, uses);                                     \
    }

#define VARIANTS(suffix, uses)                                                                                         \
    KEY_SETUP(cs_blowfish_encrypt_key_rolled##suffix, false, false, uses)                                              \
    KEY_SETUP(cs_blowfish_encrypt_key_unrolled##suffix, false, true, uses)                                             \
    KEY_SETUP(cs_blowfish_decrypt_key_rolled##suffix, true, false, uses)                                               \
    KEY_SETUP(cs_blowfish_decrypt_key_unrolled##suffix, true, true, uses)                                              \
    CS_BLOCK_BY_BLOCK(cs_blowfish_rolled##suffix, 8, one_block, false, uses)                                           \
    CS_BLOCK_BY_BLOCK(cs_blowfish_unrolled##suffix, 8, one_block, true, uses)

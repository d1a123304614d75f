/*
 * IDEA. The context is its 52 subkeys, in the order of their use; decryption differs only in those.
 *
 * It neither branches on secrets nor looks them up: it is constant time where multiplication is.
 */
#include "extensions/mulmod.h"
#include "symmetric/common/extended.h"
#include "symmetric/common/rounds.h"

enum { KEYS = 52 };

/* Modulo 65537, where 0 stands for 65536. Only the low 16 bits of `x`, and of the result, count. */
CS_INLINE uint32_t plain_times(uint32_t x, uint16_t key_less_one)
{
#ifdef CS_HAS_64_BIT
    /* For a wide core: two more instructions, but half the chain around the product. A zero is made up for aside. */
    const uint32_t low = x & 0xffff, product = low * (key_less_one + 1u), high = product >> 16;
    const uint32_t made_up = cs_opaque(product - (cs_opaque((low - 1) >> 16) & key_less_one));
    return cs_opaque(made_up - high) + ((product & 0xffff) < high);
#else
    const uint32_t x_less_one = (x - 1) & 0xffff;
    /* One below the product, which therefore fits. */
    const uint32_t below = x_less_one * key_less_one + x_less_one + key_less_one;
    const uint32_t folded = (below & 0xffff) - (below >> 16);
    return folded + 1 + (folded >> 31);
#endif
}

/* Subkeys 0, 3 and 4, 5 of each round are factors. Without MULMOD they are kept less one. */
#define LESSENED(uses) (CS_USES(uses, CS_MULMOD) ? 0u : 1u)
#define TIMES(x, factor) (CS_USES(uses, CS_MULMOD) ? cs_mulmod(x, (uint32_t)(factor)) : plain_times(x, factor))

CS_INLINE void lessen_factors(uint16_t *keys)
{
    CS_ROLLED
    for (uint16_t *round = keys; round != keys + 48; round += 6)
        round[0]--, round[3]--, round[4]--, round[5]--;
    keys[48]--, keys[51]--;
}

/* Each eight subkeys are the key, turned 25 bits further. */
CS_INLINE void expand_key(uint16_t *keys, const uint8_t *key, unsigned uses)
{
    CS_REPEAT(false, i, 8, keys[i] = (uint16_t)(key[2 * i] << 8 | key[2 * i + 1]));
    CS_ROLLED
    for (size_t i = 8; i < KEYS; i++) {
        const uint16_t *earlier = keys + (i & ~7u) - 8;
        keys[i] = (uint16_t)(earlier[(i + 1) % 8] << 9 | earlier[(i + 2) % 8] >> 7);
    }
    if (LESSENED(uses))
        lessen_factors(keys);
}

/* The 65535th power, where Euclid's algorithm would branch on the key. */
static inline uint16_t idea_inverse(uint16_t factor, unsigned uses)
{
    uint32_t power = factor + LESSENED(uses);
    CS_REPEAT(false, i, 15, power = TIMES(TIMES(power, (uint16_t)(power - LESSENED(uses))), factor));
    return (uint16_t)(power - LESSENED(uses));
}

CS_INLINE void invert_keys(uint16_t *keys, const uint16_t forward[KEYS], unsigned uses)
{
    CS_ROLLED_ENDLESS
    for (const uint16_t *undone = forward + 48;; undone -= 6, keys += 6) {
        const bool is_outer = undone == forward || undone == forward + 48;
        keys[0] = idea_inverse(undone[0], uses);
        keys[1] = (uint16_t)-undone[2 - is_outer];
        keys[2] = (uint16_t)-undone[1 + is_outer];
        keys[3] = idea_inverse(undone[3], uses);
        if (undone == forward)
            return;
        keys[4] = undone[-2];
        keys[5] = undone[-1];
    }
}

CS_INLINE void one_round(uint32_t s[4], const uint16_t keys[6], unsigned uses)
{
    const uint32_t a = TIMES(s[0], keys[0]), b = s[1] + keys[1], c = s[2] + keys[2], d = TIMES(s[3], keys[3]);
    const uint32_t t = TIMES(a ^ c, keys[4]), u = TIMES((b ^ d) + t, keys[5]);
    s[0] = a ^ u, s[1] = c ^ u, s[2] = b ^ (t + u), s[3] = d ^ (t + u);
}

CS_INLINE void one_block(const uint16_t *keys, uint8_t *output, const uint8_t *input, bool is_unrolled, unsigned uses)
{
    const uint32_t first = cs_load_be32(input), second = cs_load_be32(input + 4);
    uint32_t s[4] = {first >> 16, first, second >> 16, second};
    CS_REPEAT(is_unrolled, round, 8, one_round(s, keys + 6 * round, uses));
    cs_store_be32(output, TIMES(s[0], keys[48]) << 16 | ((s[2] + keys[49]) & 0xffff));
    cs_store_be32(output + 4, (s[1] + keys[50]) << 16 | (TIMES(s[3], keys[51]) & 0xffff));
}

#define VARIANTS(suffix, uses)                                                                                         \
    CS_ROUTINE void cs_idea_encrypt_key##suffix(void *context, const uint8_t *key, size_t key_bytes)                   \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        (void)key_bytes;                                                                                               \
        expand_key(context, key, uses);                                                                                \
    }                                                                                                                  \
    CS_ROUTINE void cs_idea_decrypt_key##suffix(void *context, const uint8_t *key, size_t key_bytes)                   \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        uint16_t forward[KEYS];                                                                                        \
        cs_idea_encrypt_key##suffix(forward, key, key_bytes);                                                          \
        invert_keys(context, forward, uses);                                                                           \
    }                                                                                                                  \
    CS_BLOCK_BY_BLOCK(cs_idea_rolled##suffix, 8, one_block, false, uses)                                               \
    CS_BLOCK_BY_BLOCK(cs_idea_unrolled##suffix, 8, one_block, true, uses)

/*
 * RC6 with 32-bit words and 20 rounds. The context is the 44 round keys.
 *
 * It looks nothing up, but it multiplies secrets and rotates by them: it is constant time only where those are.
 */
#include "symmetric/common/extended.h"
#include "symmetric/common/rounds.h"

enum { KEYS = 44 };

CS_INLINE uint32_t quadratic(uint32_t x)
{
    return x * (2 * x + 1);
}

CS_INLINE uint32_t scrambled(uint32_t x)
{
    return cs_rotl32(quadratic(x), 5);
}

/* The products are never turned on their own: ROLX adds one, and the other's top five bits are the count. */
CS_INLINE uint32_t by_rolx(uint32_t x, uint32_t added, uint32_t counting, uint32_t key, bool inverse)
{
    return inverse ? cs_rolx32(cs_rotr32(x - key, counting >> 27), added, 5)
                   : cs_rotl32(cs_rolx32(x, added, 5), counting >> 27) + key;
}

/* After four rounds every word is back in its place, so none is ever moved. */
CS_INLINE void four_rounds(uint32_t s[4], const uint32_t keys[8], bool inverse, unsigned uses)
{
    CS_EACH(step, 4) {
        const unsigned r = inverse ? 3 - step : step;
        const uint32_t b = s[(r + 1) % 4], d = s[(r + 3) % 4], t = scrambled(b), u = scrambled(d);
        uint32_t *const a = &s[r], *const c = &s[(r + 2) % 4];
        if (CS_USES(uses, CS_ROLX)) {
            uint32_t first = quadratic(b), second = quadratic(d);
            CS_BOTH_READY(first, second);
            *a = by_rolx(*a, first, second, keys[2 * r], inverse);
            *c = by_rolx(*c, second, first, keys[2 * r + 1], inverse);
        } else {
            *a = inverse ? cs_rotr32(*a - keys[2 * r], u) ^ t : cs_rotl32(*a ^ t, u) + keys[2 * r];
            *c = inverse ? cs_rotr32(*c - keys[2 * r + 1], t) ^ u : cs_rotl32(*c ^ u, t) + keys[2 * r + 1];
        }
    }
}

CS_INLINE void one_block(const uint32_t *keys, uint8_t *output, const uint8_t *input, bool inverse, bool is_unrolled,
                         unsigned uses)
{
    uint32_t s[4];
    CS_EACH(i, 4) s[i] = cs_get_word(input, i);
    if (inverse)
        s[0] -= keys[42], s[2] -= keys[43];
    else
        s[1] += keys[0], s[3] += keys[1];
    CS_REPEAT(is_unrolled, pass, 5, four_rounds(s, keys + 2 + 8 * (inverse ? 4 - pass : pass), inverse, uses));
    if (inverse)
        s[1] -= keys[0], s[3] -= keys[1];
    else
        s[0] += keys[42], s[2] += keys[43];
    CS_EACH(i, 4) cs_put_word(output, i, s[i]);
}

#define VARIANTS(suffix, uses)                                                                                         \
    CS_BLOCK_BY_BLOCK(cs_rc6_encrypt_rolled##suffix, 16, one_block, false, false, uses)                                \
    CS_BLOCK_BY_BLOCK(cs_rc6_encrypt_unrolled##suffix, 16, one_block, false, true, uses)                               \
    CS_BLOCK_BY_BLOCK(cs_rc6_decrypt_rolled##suffix, 16, one_block, true, false, uses)                                 \
    CS_BLOCK_BY_BLOCK(cs_rc6_decrypt_unrolled##suffix, 16, one_block, true, true, uses)

#include "symmetric/twofish/twofish.h"

/* The function g, of x turned left by some bytes. */
CS_INLINE uint32_t scrambled(const cs_twofish_context *twofish, uint32_t x, unsigned turn, cs_twofish_keying keying)
{
    uint32_t y[4];
    CS_EACH(box, 4) y[box] = cs_byte(x, (box - turn) % 4);
    if (keying == CS_TWOFISH_FULL)
        return cs_twofish_mix((const uint32_t(*)[256])twofish->tables, y);
    if (keying == CS_TWOFISH_ZERO)
        cs_twofish_layers(twofish->layer_keys, twofish->layers, 0, y);
    else
        CS_EACH(box, 4) y[box] = ((const uint8_t *)twofish->tables)[256 * box + y[box]];
    if (keying == CS_TWOFISH_MINIMAL)
        CS_EACH(box, 4) y[box] = cs_twofish_layer(twofish->layer_keys, 0, box, y[box]);
    return cs_twofish_mix(cs_twofish_columns, y);
}

CS_INLINE void two_rounds(const cs_twofish_context *twofish, uint32_t s[4], unsigned pass, cs_twofish_keying keying,
                          bool inverse)
{
    CS_EACH(r, 2) {
        const uint32_t *const keys = twofish->round_keys + (inverse ? 38 - 4 * pass - 2 * r : 8 + 4 * pass + 2 * r);
        const uint32_t u = scrambled(twofish, s[2 * r + 1], 1, keying), t = scrambled(twofish, s[2 * r], 0, keying) + u;
        uint32_t *const c = &s[2 - 2 * r], *const d = c + 1;
        *c = inverse ? cs_rotl32(*c, 1) ^ (t + keys[0]) : cs_rotr32(*c ^ (t + keys[0]), 1);
        *d = inverse ? cs_rotr32(*d ^ (t + u + keys[1]), 1) : cs_rotl32(*d, 1) ^ (t + u + keys[1]);
    }
}

CS_INLINE void one_block(const cs_twofish_context *twofish, uint8_t *output, const uint8_t *input,
                         cs_twofish_keying keying, bool inverse, bool is_unrolled)
{
    uint32_t s[4];
    CS_EACH(i, 4) s[i] = cs_get_word(input, i) ^ twofish->round_keys[(inverse ? 4 : 0) + i];
    CS_REPEAT(is_unrolled, pass, 8, two_rounds(twofish, s, pass, keying, inverse));
    CS_EACH(i, 4) cs_put_word(output, i, s[i ^ 2] ^ twofish->round_keys[(inverse ? 0 : 4) + i]);
}

/* Only with zero keying does a longer key slow the rounds. */
#define ZERO_KEYING(name, inverse)                                                                                     \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (blocks, with_third_layer, with_fourth_layer));                                                   \
        const cs_twofish_context *const twofish = context;                                                             \
        CS_COUNT(blocks, count);                                                                                       \
        CS_COUNT(with_third_layer, count * (twofish->layers > 2));                                                     \
        CS_COUNT(with_fourth_layer, count * (twofish->layers > 3));                                                    \
        CS_ROLLED                                                                                                      \
        for (; count; count--, input += 16, output += 16)                                                              \
            one_block(twofish, output, input, CS_TWOFISH_ZERO, inverse, false);                                        \
    }

#define BOTH_DIRECTIONS(name, keying, is_unrolled)                                                                     \
    CS_BLOCK_BY_BLOCK(cs_twofish_encrypt_##name, 16, one_block, keying, false, is_unrolled)                            \
    CS_BLOCK_BY_BLOCK(cs_twofish_decrypt_##name, 16, one_block, keying, true, is_unrolled)

ZERO_KEYING(cs_twofish_encrypt_zero_rolled, false)
ZERO_KEYING(cs_twofish_decrypt_zero_rolled, true)
BOTH_DIRECTIONS(minimal_rolled, CS_TWOFISH_MINIMAL, false)
BOTH_DIRECTIONS(partial_rolled, CS_TWOFISH_PARTIAL, false)
BOTH_DIRECTIONS(partial_unrolled, CS_TWOFISH_PARTIAL, true)
BOTH_DIRECTIONS(full_rolled, CS_TWOFISH_FULL, false)
BOTH_DIRECTIONS(full_unrolled, CS_TWOFISH_FULL, true)

#include "symmetric/common/extended.h"
#include "symmetric/twofish/twofish.h"

#define ALIGNED(context) cs_aligned_state(context, offsetof(cs_twofish_context, tables))

#define BOX(box, turn) cs_sbox(twofish->tables + 256 * box, x, box, (box + 4 - turn) % 4)
#define BOXES(turn) (BOX(0, turn) ^ BOX(1, turn) ^ BOX(2, turn) ^ BOX(3, turn))

/* The function g, of x turned left by no byte or by one. SBOX goes with full keying. */
CS_INLINE uint32_t scrambled(const cs_twofish_context *twofish, uint32_t x, unsigned turn, cs_twofish_keying keying,
                             unsigned uses)
{
    if (CS_USES(uses, CS_SBOX))
        return turn ? BOXES(1) : BOXES(0);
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

CS_INLINE uint32_t turned_before(uint32_t word, uint32_t added, unsigned uses)
{
    return CS_XOR_TURNED(uses, added, word, 1);
}

/* The word is ready long before what is added. With RORX it turns meanwhile, and one instruction is left to wait. */
CS_INLINE uint32_t turned_after(uint32_t word, uint32_t added, unsigned uses)
{
    return CS_USES(uses, CS_ROLX) ? cs_rorx32(CS_TURNED(uses, word, 31), added, 1) : cs_rotr32(word ^ added, 1);
}

CS_INLINE void two_rounds(const cs_twofish_context *twofish, uint32_t s[4], unsigned pass, cs_twofish_keying keying,
                          bool inverse, unsigned uses)
{
    CS_EACH(r, 2) {
        const uint32_t *const keys = twofish->round_keys + (inverse ? 38 - 4 * pass - 2 * r : 8 + 4 * pass + 2 * r);
        const uint32_t u = scrambled(twofish, s[2 * r + 1], 1, keying, uses);
        const uint32_t t = scrambled(twofish, s[2 * r], 0, keying, uses) + u;
        uint32_t *const c = &s[2 - 2 * r], *const d = c + 1;
        *c = inverse ? turned_before(*c, t + keys[0], uses) : turned_after(*c, t + keys[0], uses);
        *d = inverse ? turned_after(*d, t + u + keys[1], uses) : turned_before(*d, t + u + keys[1], uses);
    }
}

CS_INLINE void one_block(const cs_twofish_context *twofish, uint8_t *output, const uint8_t *input,
                         cs_twofish_keying keying, bool inverse, bool is_unrolled, unsigned uses)
{
    if (CS_USES(uses, CS_SBOX))
        twofish = ALIGNED(twofish);
    uint32_t s[4];
    CS_EACH(i, 4) s[i] = cs_get_word(input, i) ^ twofish->round_keys[(inverse ? 4 : 0) + i];
    CS_REPEAT(is_unrolled, pass, 8, two_rounds(twofish, s, pass, keying, inverse, uses));
    CS_EACH(i, 4) cs_put_word(output, i, s[i ^ 2] ^ twofish->round_keys[(inverse ? 0 : 4) + i]);
}

#define BOTH_DIRECTIONS(name, keying, is_unrolled, uses)                                                               \
    CS_BLOCK_BY_BLOCK(cs_twofish_encrypt_##name, 16, one_block, keying, false, is_unrolled, uses)                      \
    CS_BLOCK_BY_BLOCK(cs_twofish_decrypt_##name, 16, one_block, keying, true, is_unrolled, uses)

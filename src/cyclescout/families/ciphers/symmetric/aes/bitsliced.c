/*
 * AES with no look-up and no branch on a secret. Slice b holds bit b of every byte of two blocks: a row in each of its
 * bytes, and there the bit 2 column + block.
 *
 * The rows are never shifted, as in Adomnicai and Peyrin's "Fixslicing AES-like ciphers". After n rounds, row r lies
 * n r columns to the right; mixing looks for it there, and the round keys are laid out to match. They also hold the
 * S-box's constant, which mixing leaves as it is.
 */
#include "symmetric/aes/schedule.h"

#define EACH_SLICE(b) CS_UNROLL_BY(8) for (unsigned b = 0; b < 8; b++)

/* Between columns and slices, either way. */
CS_HELPER void transpose(uint32_t q[8])
{
    CS_UNROLL_BY(3)
    for (unsigned stage = 0; stage < 3; stage++) {
        const unsigned step = 1u << stage;
        const uint32_t mask = stage == 0 ? 0x55555555 : stage == 1 ? 0x33333333 : 0x0f0f0f0f;
        EACH_SLICE(b) {
            if (!(b & step)) {
                const uint32_t swapped = (q[b] >> step ^ q[b + step]) & mask;
                q[b + step] ^= swapped;
                q[b] ^= swapped << step;
            }
        }
    }
}

/* Brings each byte the one that is `rows` below it in its column, when the rows are `skew` columns apart. */
CS_INLINE uint32_t below(uint32_t x, unsigned rows, unsigned skew)
{
    const unsigned bits = 2 * (rows * skew % 4);
    const uint32_t stays = (0xffu >> bits) * 0x01010101;
    return (cs_rotr32(x, 8 * rows + bits) & stays) | (cs_rotr32(x, 8 * rows + bits - 8) & ~stays);
}

/* Slice b of twice the bytes in x. The modulus has the bits 0x1b. */
CS_INLINE uint32_t doubled(const uint32_t x[8], unsigned b)
{
    return (b ? x[b - 1] : 0) ^ (0x1b >> b & 1 ? x[7] : 0);
}

/* Encryption mixes and then adds the key. Decryption undoes both, by the factors of `cs_aes_unmix`. */
CS_INLINE void mix_with_key(bool inverse, uint32_t q[8], const uint32_t *key, unsigned skew)
{
    uint32_t pairs[8], twice[8];
    if (inverse) {
        EACH_SLICE(b) q[b] ^= key[b], pairs[b] = q[b] ^ below(q[b], 2, skew);
        EACH_SLICE(b) twice[b] = doubled(pairs, b);
        EACH_SLICE(b) q[b] ^= doubled(twice, b);
    }
    pairs[7] = q[7] ^ below(q[7], 1, skew);
    EACH_SLICE(b) {
        const uint32_t next = below(q[b], 1, skew);
        pairs[b] = q[b] ^ next;
        q[b] = next ^ doubled(pairs, b) ^ below(pairs[b], 2, skew) ^ (inverse ? 0 : key[b]);
    }
}

CS_HELPER void undo_linear_map(uint32_t q[8])
{
    uint32_t y[8];
    EACH_SLICE(b) y[b] = q[b];
    EACH_SLICE(b) q[b] = y[(b + 2) % 8] ^ y[(b + 5) % 8] ^ y[(b + 7) % 8];
}

/* Inversion in the field is its own inverse, so one circuit serves both directions. */
CS_INLINE void substitute_state(bool inverse, uint32_t q[8])
{
    if (inverse)
        undo_linear_map(q);
    aes_substitute_slices(q);
    if (inverse)
        undo_linear_map(q);
}

/* Ten or fourteen rounds leave the odd rows two columns off. */
CS_INLINE uint32_t straightened(uint32_t x, unsigned rounds)
{
    const uint32_t swapped = (x >> 4 ^ x) & 0x0f000f00 & -(uint32_t)(rounds >> 1 & 1);
    return x ^ swapped ^ swapped << 4;
}

CS_INLINE void two_blocks(bool inverse, bool is_unrolled, const cs_aes_context *aes, uint32_t q[8])
{
    const unsigned rounds = aes->rounds;
    const uint32_t *const first_key = aes->round_keys, *const last_key = first_key + 8 * rounds;
    transpose(q);
    EACH_SLICE(b) q[b] = inverse ? straightened(q[b], rounds) ^ last_key[b] : q[b] ^ first_key[b];
    CS_ROLLED
    for (unsigned done = 1; done != rounds; done++) {
        const unsigned round = inverse ? rounds - done : done;
        const uint32_t *key = first_key + 8 * round;
        substitute_state(inverse, q);
        if (!is_unrolled)
            mix_with_key(inverse, q, key, round);
        else if (round & 1)
            round & 2 ? mix_with_key(inverse, q, key, 3) : mix_with_key(inverse, q, key, 1);
        else
            round & 2 ? mix_with_key(inverse, q, key, 2) : mix_with_key(inverse, q, key, 0);
    }
    substitute_state(inverse, q);
    EACH_SLICE(b) q[b] = inverse ? q[b] ^ first_key[b] : straightened(q[b] ^ last_key[b], rounds);
    transpose(q);
}

/* A last block without a partner fills both lanes. */
#define VARIANT(name, inverse, is_unrolled)                                                                            \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (passes, passes_192, passes_256, lone_blocks));                                                   \
        const cs_aes_context *aes = context;                                                                           \
        CS_COUNT(lone_blocks, count % 2);                                                                              \
        CS_ROLLED                                                                                                      \
        for (size_t at = 0; at < 16 * count; at += 32) {                                                               \
            CS_COUNT(passes, 1);                                                                                       \
            CS_COUNT(passes_192, aes->rounds == 12);                                                                   \
            CS_COUNT(passes_256, aes->rounds == 14);                                                                   \
            const size_t second = at + 16 < 16 * count ? at + 16 : at;                                                 \
            uint32_t q[8];                                                                                             \
            EACH_SLICE(b) q[b] = cs_get_word(input + (b % 2 ? second : at), b / 2);                                    \
            two_blocks(inverse, is_unrolled, aes, q);                                                                  \
            EACH_SLICE(b) cs_put_word(output + (b % 2 ? second : at), b / 2, q[b]);                                    \
        }                                                                                                              \
    }

VARIANT(cs_aes_encrypt_bitsliced_rolled, false, false)
VARIANT(cs_aes_encrypt_bitsliced_unrolled, false, true)
VARIANT(cs_aes_decrypt_bitsliced_rolled, true, false)
VARIANT(cs_aes_decrypt_bitsliced_unrolled, true, true)

CS_INLINE uint32_t substitute(uint32_t x)
{
    uint32_t q[8], y = 0x63636363;
    EACH_SLICE(b) q[b] = x >> b;
    aes_substitute_slices(q);
    EACH_SLICE(b) y ^= (q[b] & 0x01010101) << b;
    return y;
}

CS_ROUTINE void cs_aes_bitsliced_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    cs_aes_context *aes = context;
    expand_key(aes, key, key_bytes);
    /* From the last, since each grows over those after it. */
    CS_ROLLED
    for (unsigned round = aes->rounds + 1; round--;) {
        const uint32_t *plain = aes->round_keys + 4 * round, constant = round ? 0x63636363 : 0;
        uint32_t columns[4], *q = aes->round_keys + 8 * round;
        CS_UNROLL_BY(4)
        for (unsigned place = 0; place < 4; place++) {
            columns[place] = constant;
            CS_UNROLL_BY(4)
            for (unsigned row = 0; row < 4; row++)
                columns[place] ^= plain[(place - round * row) % 4] & 0xffu << 8 * row;
        }
        EACH_SLICE(b) q[b] = columns[b / 2];
        transpose(q);
    }
}

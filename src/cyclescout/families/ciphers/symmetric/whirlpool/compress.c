#include "symmetric/whirlpool/whirlpool.h"

typedef enum { SBOX, ONE_TABLE, FOUR_TABLES, EIGHT_TABLES } layout;
typedef void round_function(uint64_t *output, const uint64_t *input, const uint64_t *key);

/* Each byte times x. */
CS_INLINE uint64_t doubled(uint64_t row)
{
    const uint64_t tops = row & 0x8080808080808080;
    return (row ^ tops) << 1 ^ ((tops - (tops >> 7)) & 0x1d1d1d1d1d1d1d1d);
}

/* The matrix is circulant, with the row 1 1 4 1 8 5 2 9: here by Horner's rule over the bits of those. */
CS_INLINE uint64_t mixed(uint64_t x)
{
#define TURNED(bytes) cs_rotr64(x, 8 * bytes)
    const uint64_t upper = doubled(doubled(TURNED(4) ^ TURNED(7)) ^ TURNED(2) ^ TURNED(5)) ^ TURNED(6);
    return doubled(upper) ^ x ^ TURNED(1) ^ TURNED(3) ^ TURNED(5) ^ TURNED(7);
}

CS_INLINE uint64_t one_row(const uint64_t *state, unsigned row, layout tables)
{
    uint64_t sums[2] = {0, 0};
    CS_EACH(j, 8) {
        const size_t byte = state[(row - j) % 8] >> (56 - 8 * j) & 0xff;
        sums[j / 4] ^= tables == SBOX                    ? (uint64_t)cs_whirlpool_sbox[byte] << (56 - 8 * (j % 4))
                       : tables == ONE_TABLE             ? cs_rotr64(cs_whirlpool_row[byte], 8 * (j % 4))
                       : tables == FOUR_TABLES || j < 4 ? cs_whirlpool_first_rows[j % 4][byte]
                                                         : cs_whirlpool_last_rows[j % 4][byte];
    }
    /* A 32-bit core swaps halves for nothing. */
    const uint64_t sum = sums[0] ^ cs_rotr64(sums[1], tables == EIGHT_TABLES ? 0 : 32);
    return tables == SBOX ? mixed(sum) : sum;
}

/* The key schedule is the same round, with a constant for its key. Both alternate between two buffers. */
CS_INLINE void one_block(uint64_t *chained, const uint8_t *input, round_function *round)
{
    uint64_t keys[2][8], states[2][8], constant[8];
    CS_REPEAT(false, i, 8, {
        keys[0][i] = chained[i];
        states[0][i] = chained[i] ^= cs_load_be64(input + 8 * i);
        constant[i] = 0;
    });
    CS_REPEAT(false, r, 10, {
        constant[0] = cs_whirlpool_constants[r];
        round(keys[~r & 1], keys[r & 1], constant);
        round(states[~r & 1], states[r & 1], keys[~r & 1]);
    });
    CS_REPEAT(false, i, 8, chained[i] ^= states[0][i]);
}

#define VARIANT(name, tables, is_unrolled)                                                                             \
    static CS_ROUTINE void whirlpool_round_##name(uint64_t *output, const uint64_t *input, const uint64_t *key)        \
    {                                                                                                                  \
        CS_REPEAT(is_unrolled, row, 8, output[row] = one_row(input, row, tables) ^ key[row]);                          \
    }                                                                                                                  \
    CS_ROUTINE void cs_whirlpool_##name(void *states, const uint8_t *input, size_t stride, size_t bytes)               \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, bytes / 64);                                                                                  \
        (void)stride;                                                                                                  \
        CS_ROLLED                                                                                                      \
        for (; bytes; bytes -= 64, input += 64)                                                                        \
            one_block(states, input, whirlpool_round_##name);                                                          \
    }

#define LAYOUT(name, tables) VARIANT(name##_rolled, tables, false) VARIANT(name##_unrolled, tables, true)

LAYOUT(sbox, SBOX)
LAYOUT(one_table, ONE_TABLE)
LAYOUT(four_tables, FOUR_TABLES)
LAYOUT(eight_tables, EIGHT_TABLES)

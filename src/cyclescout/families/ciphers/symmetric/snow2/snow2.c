#include "symmetric/snow2/snow2.h"

typedef enum { SBOX, ONE_TABLE, FOUR_TABLES, TURNED } layout;

CS_INLINE uint32_t times_alpha(uint32_t x, layout tables)
{
    if (tables == SBOX)
        return x << 8 ^ cs_snow2_times_alpha_nibbles[0][x >> 24 & 15] ^ cs_snow2_times_alpha_nibbles[1][x >> 28];
    /* Matsui and Fukuda's form: one rotation gives the shift and the index, and the table cancels the stray byte. */
    if (tables == TURNED)
        return cs_rotl32(x, 8) ^ cs_snow2_times_alpha_turned[cs_rotl32(x, 8) & 0xff];
    return x << 8 ^ cs_snow2_times_alpha[x >> 24];
}

CS_INLINE uint32_t over_alpha(uint32_t x, layout tables)
{
    if (tables == SBOX)
        return x >> 8 ^ cs_snow2_over_alpha_nibbles[0][x & 15] ^ cs_snow2_over_alpha_nibbles[1][x >> 4 & 15];
    return x >> 8 ^ cs_snow2_over_alpha[x & 0xff];
}

/* As AES mixes a column. */
CS_INLINE uint32_t mixed(uint32_t x)
{
    const uint32_t next = cs_rotr32(x, 8), pairs = x ^ next, tops = pairs & 0x80808080;
    return (pairs ^ tops) << 1 ^ ((tops - (tops >> 7)) & 0x1b1b1b1b) ^ next ^ cs_rotr32(pairs, 16);
}

CS_INLINE uint32_t substituted(uint32_t x, layout tables)
{
    uint32_t sum = 0;
    CS_EACH(b, 4) {
        sum ^= tables == SBOX        ? (uint32_t)cs_snow2_sbox[cs_byte(x, b)] << 8 * b
               : tables == ONE_TABLE ? cs_rotl32(cs_snow2_column[cs_byte(x, b)], 8 * b)
                                     : cs_snow2_columns[b][cs_byte(x, b)];
    }
    return tables == SBOX ? mixed(sum) : sum;
}

/* Returns the state machine's output after the clock. */
CS_INLINE uint32_t one_clock(uint32_t s[16], uint32_t r[2], size_t clocks, uint32_t fed_back, layout tables)
{
    const uint32_t newest =
        times_alpha(s[clocks % 16], tables) ^ s[(clocks + 2) % 16] ^ over_alpha(s[(clocks + 11) % 16], tables);
    const uint32_t sum = s[(clocks + 5) % 16] + r[1];
    r[1] = substituted(r[0], tables);
    r[0] = sum;
    return ((s[clocks % 16] = newest ^ fed_back) + r[0]) ^ r[1];
}

CS_INLINE uint32_t next_word(uint32_t s[16], uint32_t r[2], size_t clocks, layout tables)
{
    const uint32_t machine = one_clock(s, r, clocks, 0, tables);
    return machine ^ s[(clocks + 1) % 16];
}

CS_INLINE void set_key(cs_snow2_context *snow, const uint8_t *key, size_t key_bytes, const uint8_t *iv, layout tables)
{
    uint32_t *const s = snow->words, r[2] = {0, 0};
    /* The key and its complement, in turn. */
    CS_ROLLED
    for (size_t at = 0; at < 64; at += 4)
        s[15 - at / 4] = cs_load_be32(key + (at & (key_bytes - 1))) ^ -(uint32_t)((at & key_bytes) != 0);
    const unsigned places[4] = {9, 10, 12, 15};
    CS_EACH(i, 4) s[places[i]] ^= cs_load_be32(iv + 4 * i);
    uint32_t machine = s[15];
    CS_REPEAT(false, clocks, 32, machine = one_clock(s, r, clocks, machine, tables));
    snow->r1 = r[0], snow->r2 = r[1];
}

/* The first `groups` of 16 words are written out, which makes every place in the register a constant. */
CS_INLINE void add_stream(cs_snow2_context *snow, uint8_t *output, const uint8_t *input, size_t bytes, size_t groups,
                          layout tables)
{
    uint32_t *const s = snow->words, r[2] = {snow->r1, snow->r2};
    const size_t words = bytes / 4 - 16 * groups;
    CS_ROLLED
    for (; groups; groups--, input += 64, output += 64)
        CS_EACH(i, 16) cs_put_word(output, i, cs_get_word(input, i) ^ cs_swap32(next_word(s, r, i, tables)));
    CS_ROLLED
    for (size_t i = 0; i < words; i++, input += 4, output += 4)
        cs_put_word(output, 0, cs_get_word(input, 0) ^ cs_swap32(next_word(s, r, i, tables)));
    if (bytes % 4) {
        const uint32_t last = next_word(s, r, words, tables);
        CS_ROLLED
        for (size_t i = 0; i < bytes % 4; i++)
            output[i] = (uint8_t)(input[i] ^ last >> (24 - 8 * i));
    }
    snow->r1 = r[0], snow->r2 = r[1];
}

#define STREAM(name, tables, is_unrolled)                                                                              \
    CS_ROUTINE void name(void *context, uint8_t *output, const uint8_t *input, size_t bytes)                           \
    {                                                                                                                  \
        CS_TRACE((), (groups, words, has_bytes, single_bytes));                                                        \
        const size_t whole_groups = is_unrolled ? bytes / 64 : 0;                                                      \
        CS_COUNT(groups, whole_groups);                                                                                \
        CS_COUNT(words, bytes / 4 - 16 * whole_groups);                                                                \
        CS_COUNT(has_bytes, bytes % 4 != 0);                                                                           \
        CS_COUNT(single_bytes, bytes % 4);                                                                             \
        add_stream(context, output, input, bytes, whole_groups, tables);                                               \
    }

#define LAYOUT(name, tables)                                                                                           \
    CS_ROUTINE void cs_snow2_##name##_key(void *context, const uint8_t *key, size_t key_bytes, const uint8_t *iv)      \
    {                                                                                                                  \
        CS_TRACE((key_bytes), ());                                                                                     \
        set_key(context, key, key_bytes, iv, tables);                                                                  \
    }                                                                                                                  \
    STREAM(cs_snow2_##name##_by_1, tables, false)                                                                      \
    STREAM(cs_snow2_##name##_by_16, tables, true)

LAYOUT(sbox, SBOX)
LAYOUT(one_table, ONE_TABLE)
LAYOUT(four_tables, FOUR_TABLES)
LAYOUT(turned, TURNED)

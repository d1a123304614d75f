/* Matsui and Fukuda's layout: the last column is simple enough to compute. */
#include "symmetric/fox128/fox128.h"

CS_INLINE uint64_t diffused(const uint32_t x[2])
{
    uint64_t sum = cs_fox128_spread(cs_fox128_sbox[cs_fox128_byte(x, 7)]);
    CS_EACH(j, 7) sum ^= cs_fox128_columns[j][cs_fox128_byte(x, j)];
    return sum;
}

#define NAME(part) cs_fox128_seven_tables_##part
#include "symmetric/fox128/rounds.h"

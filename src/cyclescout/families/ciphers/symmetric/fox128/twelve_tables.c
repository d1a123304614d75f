/* A table for every column, and for every byte of the second S-boxes. */
#include "symmetric/fox128/fox128.h"

CS_INLINE uint64_t diffused(const uint32_t x[2])
{
    uint64_t sum = cs_fox128_last_column[cs_fox128_byte(x, 7)];
    CS_EACH(j, 7) sum ^= cs_fox128_columns[j][cs_fox128_byte(x, j)];
    return sum;
}

#define PLACED
#define NAME(part) cs_fox128_twelve_tables_##part
#include "symmetric/fox128/rounds.h"

/* One column is looked up, and turned into the next six. */
#include "symmetric/fox128/fox128.h"

CS_INLINE uint64_t diffused(const uint32_t x[2])
{
    uint64_t sum = 0;
    CS_EACH(j, 7) sum = cs_fox128_turn(sum) ^ cs_fox128_first_column[cs_fox128_byte(x, 6 - j)];
    return sum ^ cs_fox128_spread(cs_fox128_sbox[cs_fox128_byte(x, 7)]);
}

#define NAME(part) cs_fox128_one_table_##part
#include "symmetric/fox128/rounds.h"

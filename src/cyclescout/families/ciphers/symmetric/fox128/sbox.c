/* Only the S-box is looked up. The matrix takes two doublings and two halvings of seven bytes at once. */
#include "symmetric/fox128/fox128.h"

CS_INLINE uint64_t diffused(const uint32_t x[2])
{
    uint32_t y[8];
    CS_EACH(j, 8) y[j] = cs_fox128_sbox[cs_fox128_byte(x, j)];
    /* The rows below the first, each with the byte that it takes once. */
    const uint32_t once[2] = {y[0] << 16 | y[6] << 8 | y[5], y[4] << 24 | y[3] << 16 | y[2] << 8 | y[1]};
    uint32_t terms[7][2];
    CS_EACH(i, 2) {
        const uint32_t twice = cs_fox128_double(once[i]), half = cs_fox128_halve(once[i]);
        const uint32_t quarter = cs_fox128_halve(half);
        terms[0][i] = once[i], terms[1][i] = twice ^ once[i], terms[2][i] = half ^ quarter, terms[3][i] = twice;
        terms[4][i] = cs_fox128_double(twice), terms[5][i] = half, terms[6][i] = quarter;
    }
    /* Term k belongs k rows down, which is 7 - k up. */
    uint64_t sum = 0;
    CS_EACH(k, 7) sum = cs_fox128_turn(sum ^ ((uint64_t)terms[k][0] << 32 | terms[k][1]));
    return sum ^ (uint64_t)(y[0] ^ y[1] ^ y[2] ^ y[3] ^ y[4] ^ y[5] ^ y[6]) << 56 ^ cs_fox128_spread(y[7]);
}

#define NAME(part) cs_fox128_sbox_##part
#include "symmetric/fox128/rounds.h"

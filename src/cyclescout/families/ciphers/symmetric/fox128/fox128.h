/* FOX128 with 16 rounds. The context is four big-endian words of key for each. Secrets index every layout. */
#ifndef CS_SYMMETRIC_FOX128_H
#define CS_SYMMETRIC_FOX128_H

#include "symmetric/common/rounds.h"

/* `_columns[j][x]` is the S-box of x, times column j of the matrix. `_placed[b][x]` is the S-box of x, in byte b. */
extern const uint8_t cs_fox128_sbox[256];
extern const uint32_t cs_fox128_pad[8], cs_fox128_placed[4][256];
extern const uint64_t cs_fox128_first_column[256], cs_fox128_columns[7][256], cs_fox128_last_column[256];

/* The key as eight words. */
void fox128_stretch(uint32_t stretched[8], const uint8_t *key, size_t key_bytes);

/* Adds the next masks of the 24-bit register to the stretched key, and returns the register. */
uint32_t fox128_mask(uint32_t masked[8], const uint32_t stretched[8], uint32_t shift_register);

/*
 * Without its first row, which sums, and its last column, the matrix is circulant. In a 64-bit column that first row is
 * the top byte, and this moves the other seven bytes one row up.
 */
CS_INLINE uint64_t cs_fox128_turn(uint64_t column)
{
    return (column & 0xff00000000000000) | (column << 8 & 0x00ffffffffffff00) | (column >> 48 & 0xff);
}

/* Each byte times x, and over x. */
CS_INLINE uint32_t cs_fox128_double(uint32_t x)
{
    const uint32_t tops = x & 0x80808080;
    return (x ^ tops) << 1 ^ (((tops << 1) - (tops >> 7)) & 0xf9f9f9f9);
}

CS_INLINE uint32_t cs_fox128_halve(uint32_t x)
{
    const uint32_t bottoms = x & 0x01010101;
    return (x ^ bottoms) >> 1 ^ ((bottoms << 8) - (bottoms << 2));
}

/* The byte's product with the last column: three times in the top row, and once in each other. */
CS_INLINE uint64_t cs_fox128_spread(uint32_t byte)
{
    const uint32_t four = byte * 0x01010101;
    return (uint64_t)(four ^ cs_fox128_double(byte) << 24) << 32 | four;
}

CS_INLINE uint32_t cs_fox128_byte(const uint32_t x[2], unsigned place)
{
    return cs_byte(x[place / 4], 3 - place % 4);
}

#endif

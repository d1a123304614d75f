/* SNOW 2.0. Key, IV and key stream are big-endian words, and the IV starts with IV3. Secrets index every layout. */
#ifndef CS_SYMMETRIC_SNOW2_H
#define CS_SYMMETRIC_SNOW2_H

#include "symmetric/common/rounds.h"
#include "symmetric/common/stream.h"

/* The shift register never moves: word `clocks % 16` is the oldest, and the newest takes its place. */
typedef struct {
    uint32_t words[16], r1, r2;
} cs_snow2_context;

/* `_columns[b][x]` is what byte b adds to S. The `_alpha` tables are what a byte that is shifted out adds. */
extern const uint8_t cs_snow2_sbox[256];
extern const uint32_t cs_snow2_column[256], cs_snow2_columns[4][256];
extern const uint32_t cs_snow2_times_alpha[256], cs_snow2_over_alpha[256], cs_snow2_times_alpha_turned[256];
extern const uint32_t cs_snow2_times_alpha_nibbles[2][16], cs_snow2_over_alpha_nibbles[2][16];

#endif

/* Whirlpool. A row of the state is a big-endian word. Every layout indexes tables by bytes of the message. */
#ifndef CS_SYMMETRIC_WHIRLPOOL_H
#define CS_SYMMETRIC_WHIRLPOOL_H

#include "symmetric/common/hash.h"
#include "symmetric/common/rounds.h"

/* `_row[x]` is the S-box of x, times the matrix's first row. `_first_rows` has rows 0 to 3, and `_last_rows` 4 to 7. */
extern const uint8_t cs_whirlpool_sbox[256];
extern const uint64_t cs_whirlpool_row[256], cs_whirlpool_first_rows[4][256], cs_whirlpool_last_rows[4][256];
extern const uint64_t cs_whirlpool_initial_state[8], cs_whirlpool_constants[10];

#endif

/*
 * DES and 3DES, as in FIPS 46-3. A key of 8 bytes gives one pass of 16 rounds, and one of 16 or 24 gives three:
 * encrypt, decrypt, encrypt. Parity bits are ignored. Decryption differs only in its key set-up.
 */
#ifndef CS_SYMMETRIC_DES_H
#define CS_SYMMETRIC_DES_H

#include "symmetric/common/rounds.h"

/* With tables, which secrets index. */
typedef struct {
    uint32_t passes;
    uint32_t round_keys[]; /* two words for each round */
} cs_des_context;

/*
 * Bitsliced, and constant time. A mask is 0 or -1 for one bit of the key. Each half of each pass's key stands twice
 * in a row, so that turning it only moves the place where a round starts to read.
 */
enum { CS_DES_MASKS = 4 * 28 };
typedef struct {
    uint32_t passes;
    uint8_t starts[48];
    int32_t masks[]; /* CS_DES_MASKS for each pass */
} cs_des_sliced_context;

extern const uint32_t cs_des_boxes[8][64];
extern const uint8_t cs_des_key_bits[56], cs_des_turns[16];

/* For SBOX, whose index is a whole byte: each entry of `cs_des_boxes` four times. */
extern const uint32_t cs_des_wide_boxes[8][256];

/* For XBOX: the initial permutation and the final one, by byte of the result. */
extern const uint64_t cs_des_maps[2][8];

#endif

/*
 * Twofish, with its designers' four keying options. All index tables by secret bytes.
 *
 * Each of the four S-boxes is 2 to 4 layers, by the key's length, and a last permutation. A layer is a permutation and
 * then a byte of key; layer 0 is the last. The options differ in how many of them key set-up works out beforehand.
 */
#ifndef CS_SYMMETRIC_TWOFISH_H
#define CS_SYMMETRIC_TWOFISH_H

#include "symmetric/common/rounds.h"

typedef enum { CS_TWOFISH_ZERO, CS_TWOFISH_MINIMAL, CS_TWOFISH_PARTIAL, CS_TWOFISH_FULL } cs_twofish_keying;

typedef struct {
    uint32_t round_keys[40];
    uint32_t layers;
    uint8_t layer_keys[4][4];
    uint32_t tables[]; /* nothing, or 4 x 256 bytes, or with full keying as many words */
} cs_twofish_context;

cs_key_setup cs_twofish_key_full;

/* `_columns[box][x]` is the S-box's last permutation of x, times its column of the MDS matrix. */
extern const uint8_t cs_twofish_q[2][256];
extern const uint32_t cs_twofish_columns[4][256];

CS_INLINE uint32_t cs_twofish_layer(const uint8_t keys[4][4], unsigned layer, unsigned box, uint32_t x)
{
    /* A bit for each box in each layer tells which permutation it takes. */
    return cs_twofish_q[0x93ac >> (4 * layer + box) & 1][x] ^ keys[layer][box];
}

/* Takes four bytes through all layers down to `last`, which is 0 or 1. */
CS_INLINE void cs_twofish_layers(const uint8_t keys[4][4], uint32_t layers, unsigned last, uint32_t y[4])
{
    if (layers > 2) {
        if (layers > 3)
            CS_EACH(box, 4) y[box] = cs_twofish_layer(keys, 3, box, y[box]);
        CS_EACH(box, 4) y[box] = cs_twofish_layer(keys, 2, box, y[box]);
    }
    CS_EACH(box, 4) y[box] = cs_twofish_layer(keys, 1, box, y[box]);
    if (last == 0)
        CS_EACH(box, 4) y[box] = cs_twofish_layer(keys, 0, box, y[box]);
}

CS_INLINE uint32_t cs_twofish_mix(const uint32_t columns[4][256], const uint32_t y[4])
{
    return columns[0][y[0]] ^ columns[1][y[1]] ^ columns[2][y[2]] ^ columns[3][y[3]];
}

#endif

/*
 * AES, as in FIPS 197. A column is a little-endian word, so row 0 is its lowest byte.
 *
 * All variants but the bitsliced one, and their key set-up, index tables by secret bytes.
 */
#ifndef CS_SYMMETRIC_AES_H
#define CS_SYMMETRIC_AES_H

#include "symmetric/common/block.h"

/* Decryption is the equivalent inverse cipher: its round keys are reversed and unmixed, and its rounds have one form. */
typedef struct {
    uint32_t rounds;
    uint32_t round_keys[]; /* 4 (rounds + 1) */
} cs_aes_context;

/* `_columns[r][x]` is what byte x in row r adds to its column in a round, and `_last[r][x]` in the last round. */
extern const uint8_t cs_aes_encrypt_sbox[256], cs_aes_decrypt_sbox[256];
extern const uint32_t cs_aes_encrypt_column[256], cs_aes_encrypt_columns[4][256], cs_aes_encrypt_last[4][256];
extern const uint32_t cs_aes_decrypt_column[256], cs_aes_decrypt_columns[4][256], cs_aes_decrypt_last[4][256];

cs_key_setup cs_aes_encrypt_key, cs_aes_decrypt_key;

#define CS_AES_DECLARE(layout)                                                                                         \
    cs_block_function cs_aes_encrypt_##layout##_rolled, cs_aes_encrypt_##layout##_unrolled,                            \
        cs_aes_decrypt_##layout##_rolled, cs_aes_decrypt_##layout##_unrolled
CS_AES_DECLARE(sbox);
CS_AES_DECLARE(one_table);
CS_AES_DECLARE(thumb2);
CS_AES_DECLARE(four_tables);
CS_AES_DECLARE(eight_tables);
CS_AES_DECLARE(bitsliced);

/* For both directions. Its round keys are twice as long. */
cs_key_setup cs_aes_bitsliced_key;

/* The S-box without its constant, on eight slices, lowest bit first. */
void aes_substitute_slices(uint32_t q[8]);

/* Each byte times x. */
CS_INLINE uint32_t cs_aes_double(uint32_t x)
{
    uint32_t tops = x & 0x80808080;
    return (x ^ tops) << 1 ^ ((tops - (tops >> 7)) & 0x1b1b1b1b);
}

CS_INLINE uint32_t cs_aes_mix(uint32_t column)
{
    uint32_t next = cs_rotr32(column, 8), pairs = column ^ next;
    return cs_aes_double(pairs) ^ next ^ cs_rotr32(pairs, 16);
}

/* The inverse polynomial is the forward one times 4 y^2 + 5. */
CS_INLINE uint32_t cs_aes_unmix(uint32_t column)
{
    return cs_aes_mix(column ^ cs_aes_double(cs_aes_double(column ^ cs_rotr32(column, 16))));
}

#endif

/*
 * GCM, as in NIST SP 800-38D, over a `cs_block_cipher` with blocks of 128 bits.
 *
 * An element of its field is four big-endian words: the highest bit of word 0 is the constant term, so multiplying by
 * x shifts to the right.
 */
#ifndef CS_SYMMETRIC_GCM_H
#define CS_SYMMETRIC_GCM_H

#include "symmetric/common/aead.h"
#include "symmetric/common/block.h"

typedef struct {
    uint32_t sum[4];
    uint32_t multiples[][4]; /* the hash key alone, or its products with all polynomials of 4 or 8 bits */
} cs_ghash;

cs_aead_setup cs_gcm_set_key;
cs_aead_step cs_gcm_crypt, cs_gcm_tag;

/* The tables are indexed by secrets. `multiply` takes constant time if the core's long multiplication does. */
cs_authenticator_setup cs_ghash_plain_key, cs_ghash_table4_key, cs_ghash_table8_key;
cs_absorber cs_ghash_bitwise, cs_ghash_multiply, cs_ghash_table4, cs_ghash_table8;

/* Takes a product of eight words modulo x^128 + x^7 + x^2 + x + 1. */
CS_INLINE void cs_ghash_reduce(uint32_t sum[4], uint32_t product[8])
{
    CS_EACH(i, 4) {
        const uint32_t high = product[7 - i];
        product[3 - i] ^= high ^ high >> 1 ^ high >> 2 ^ high >> 7;
        product[4 - i] ^= high << 31 ^ high << 30 ^ high << 25;
    }
    CS_EACH(i, 4) sum[i] = product[i];
}

/* Defines an absorber, from a statement that multiplies the sum of `ghash` by its key. */
#define CS_GHASH_ABSORBER(name, times_key)                                                                             \
    CS_ROUTINE void name(void *context, const uint8_t *input, size_t count)                                            \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, count);                                                                                       \
        cs_ghash *ghash = context;                                                                                     \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + 16 * count; input != end; input += 16) {                                     \
            CS_EACH(i, 4) ghash->sum[i] ^= cs_load_be32(input + 4 * i);                                                \
            times_key;                                                                                                 \
        }                                                                                                              \
    }

#endif

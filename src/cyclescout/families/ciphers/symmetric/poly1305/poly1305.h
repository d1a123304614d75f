/* Poly1305, and its AEAD with ChaCha20, as in RFC 8439. It takes constant time if the core's multiplication does. */
#ifndef CS_SYMMETRIC_POLY1305_H
#define CS_SYMMETRIC_POLY1305_H

#include "symmetric/common/aead.h"

/* Little-endian words. Between calls the sum is below twice the prime 2^130 - 5. */
typedef struct {
    uint32_t sum[5], r[4];
} cs_poly1305;

/* Of the first half of the key. It empties the sum too. */
cs_authenticator_setup cs_poly1305_set_key;

/* By the bits of a limb. */
cs_absorber cs_poly1305_limbs26, cs_poly1305_limbs32;

/* Reduces the sum in full, and adds the second half of the key, which is aligned to 4. */
void cs_poly1305_finish(const cs_poly1305 *poly, uint8_t *tag, const uint8_t *pad);

cs_aead_setup cs_chacha20_poly1305_set_key;
cs_aead_step cs_chacha20_poly1305_crypt, cs_chacha20_poly1305_tag;

#endif

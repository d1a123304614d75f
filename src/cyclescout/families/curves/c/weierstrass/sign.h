/* ECDSA's signature, with the nonce of RFC 6979. */
#ifndef CS_WEIERSTRASS_SIGN_H
#define CS_WEIERSTRASS_SIGN_H

#include "symmetric/common/hash.h"
#include "weierstrass/weierstrass.h"

typedef struct {
    const cs_curve *curve;
    const cs_hash *hash; /* its state is that of SHA-256 or SHA-512, of which the first 4 n bytes are the digest */
} cs_ecdsa_signer;

/* Up to 64 fresh bytes are the additional data of the RFC's section 3.6. The time shows only whether a nonce failed. */
cs_curve_outcome cs_ecdsa_sign(const cs_ecdsa_signer *signer, uint8_t *signature, const uint8_t *secret,
                               const uint8_t *digest, size_t digest_bytes, const uint8_t *fresh, size_t fresh_bytes,
                               uint32_t *workspace);

/*
 * `text` is 4 n + 1 bytes of room and then the seed. It comes to begin with the candidate after `rejected` others. The
 * scratch is four of the hash's states and a block.
 */
void cs_ecdsa_nonce(const cs_ecdsa_signer *signer, uint8_t *text, size_t seed_bytes, size_t rejected, uint8_t *scratch);

#endif

/*
 * Ed25519, as in RFC 8032. Keys, messages and signatures may stand at any address.
 *
 * After the identity, the curve's constants are the elements d and the root of -1. `programs.py` gives each
 * workspace's size.
 */
#ifndef CS_ED25519_H
#define CS_ED25519_H

#include "curve25519/curve25519.h"
#include "symmetric/common/hash.h"

typedef struct {
    const cs_curve *curve;
    const cs_hash *hash;
    const uint32_t *scalar_one; /* the element 1, modulo the order */
    const void *root_plan;      /* of cs_curve_power, for (prime - 5) / 8 */
} cs_ed25519;

/* Makes the signing key of 96 bytes from a seed of 32: the seed's hash, and then the public key. */
cs_curve_outcome cs_ed25519_expand(const cs_ed25519 *program, uint8_t *key, const uint8_t *seed, uint32_t *workspace);

cs_curve_outcome cs_ed25519_sign(const cs_ed25519 *program, uint8_t *signature, const uint8_t *key,
                                 const uint8_t *message, size_t message_bytes, uint32_t *workspace);

/*
 * For public data. It checks [S] B = R + [k] A without the cofactor, on R's bytes. A key that is not canonical or has
 * small order is bad. With a comb, the table of -A follows the key's 32 bytes; they are aligned to 4, and trusted.
 */
void cs_ed25519_verify(const cs_ed25519 *program, uint8_t *outcome, const uint8_t *key, const uint8_t *message,
                       size_t message_bytes, const uint8_t *signature, uint32_t *workspace);

/* The hash of a head and a message, modulo the order. The head begins the scratch, which has 384 bytes. */
void cs_ed25519_hash(const cs_ed25519 *program, uint32_t *scalar, uint32_t *scratch, size_t head_bytes,
                     const uint8_t *message, size_t message_bytes);

/* The point is overwritten, and the inversion's scratch follows its Z. */
void cs_ed25519_encode(const cs_curve *c, uint8_t *bytes, uint32_t *point);

/* For public data. Gives the opposite point, and says whether the key is good. Six elements after it are scratch. */
bool cs_ed25519_decode(const cs_ed25519 *program, uint32_t *point, const uint8_t *bytes);

/* The scratch is P, and four more elements. An entry has four, for cs_edwards_add. */
cs_curve_expansion cs_ed25519_odd_multiples;

#endif

/* What a driver offers. For an operation such as `p256-sign` it defines
 *
 *     int drive_p256_sign(uint8_t *output, const key_job *job, void *prepared);
 *
 * which returns 0 on success. It may also define
 *
 *     void *prepare_p256_sign(const key_job *job);
 *
 * to load the key, or to set it up. That is timed too, unless the stage has the key beforehand. What it takes from
 * `calloc` counts as RAM, and need not be freed. Numbers are big-endian, except those of X25519 and Ed25519.
 */
#ifndef CYCLESCOUT_DRIVER_H
#define CYCLESCOUT_DRIVER_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t length;
} driver_bytes;

/* The two arguments that most functions take for an operand. */
#define BYTES(operand) (operand)->bytes, (operand)->length

/* rsa-public, rsa-private: the power of `input`, as long as `n`, without padding. */
typedef struct {
    const driver_bytes *n, *e, *d, *p, *q, *dp, *dq, *q_inverse, *input;
    size_t is_kept; /* the key serves many calls, so `prepare` may work out what the library stores with it */
} rsa_job;

/* dh-power: `base` to the secret `exponent`, as long as `prime`. */
typedef struct {
    const driver_bytes *prime, *generator, *base, *exponent;
} dh_job;

/* On x25519, ed25519, p256 and p384. A point of the last two is 04, x and y; their signature is r and s.
 *   -generate: a secret from `driver_random`, and then its public key.
 *   -agree: the shared secret of `secret` and the peer's `public_key`. `prepare` may load only the former.
 *   -sign: the signature of `message`, which for ECDSA is a digest as long as the order.
 *   -verify: no output. It returns 0 only for a valid signature. */
typedef struct {
    const driver_bytes *secret, *public_key, *message, *signature;
} key_job;

/* Ciphers and hashes, by the names of their spaces. `prepare` sets up `key`, which may serve several messages.
 *   sha256-digest, sha256-hmac: the digest or the MAC of `data`.
 *   aes-gcm-seal: the ciphertext and then the tag. aes-gcm-open takes those, and fails on a wrong tag.
 *   aes-cbc-encrypt, aes-cbc-decrypt, aes-ctr: `nonce` is the IV or the first counter. */
typedef struct {
    const driver_bytes *key, *nonce, *associated, *data;
} message_job;

#define DRIVER_TAG_BYTES 16

/* Bytes that look random, and are the same in every run. It returns 0. */
int driver_random(uint8_t *output, size_t length);

#endif

#include "glue.h"

static int generate(uint8_t *output, const br_ec_impl *arithmetic, int curve, size_t length)
{
    driver_random(output, length);
    return !arithmetic->mulgen(output + length, output, length, curve);
}

static int agree(uint8_t *output, const key_job *job, const br_ec_impl *arithmetic, int curve)
{
    uint8_t point[97];
    size_t length;
    memcpy(point, BYTES(job->public_key));
    uint32_t is_valid = arithmetic->mul(point, job->public_key->length, BYTES(job->secret), curve);
    size_t offset = arithmetic->xoff(curve, &length);
    memcpy(output, point + offset, length);
    return !is_valid;
}

#define DEFINE_ECDH(name, arithmetic, curve, length)                                                                   \
    int drive_##name##_generate(uint8_t *output, const key_job *job, void *prepared)                                   \
    {                                                                                                                  \
        (void)job, (void)prepared;                                                                                     \
        return generate(output, &arithmetic, curve, length);                                                           \
    }                                                                                                                  \
    int drive_##name##_agree(uint8_t *output, const key_job *job, void *prepared)                                      \
    {                                                                                                                  \
        (void)prepared;                                                                                                \
        return agree(output, job, &arithmetic, curve);                                                                 \
    }

#define DEFINE_ECDSA(name, arithmetic, curve, hash)                                                                    \
    int drive_##name##_sign(uint8_t *output, const key_job *job, void *prepared)                                       \
    {                                                                                                                  \
        (void)prepared;                                                                                                \
        br_ec_private_key key = {curve, KEY_BYTES(job->secret)};                                                       \
        return !BR_TUNED_ECDSA_SIGN(&arithmetic, &hash, job->message->bytes, &key, output);                            \
    }                                                                                                                  \
    int drive_##name##_verify(uint8_t *output, const key_job *job, void *prepared)                                     \
    {                                                                                                                  \
        (void)output, (void)prepared;                                                                                  \
        br_ec_public_key key = {curve, KEY_BYTES(job->public_key)};                                                    \
        return !BR_TUNED_ECDSA_VERIFY(&arithmetic, BYTES(job->message), &key, BYTES(job->signature));                  \
    }

DEFINE_ECDH(x25519, BR_TUNED_X25519, BR_EC_curve25519, 32)
DEFINE_ECDH(p256, BR_TUNED_P256, BR_EC_secp256r1, 32)
DEFINE_ECDH(p384, BR_TUNED_P384, BR_EC_secp384r1, 48)
DEFINE_ECDSA(p256, BR_TUNED_P256, BR_EC_secp256r1, br_sha256_vtable)
DEFINE_ECDSA(p384, BR_TUNED_P384, BR_EC_secp384r1, br_sha384_vtable)

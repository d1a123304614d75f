#include "glue.h"

#include <wolfssl/wolfcrypt/ecc.h>

static ecc_key *empty_key(void)
{
    ecc_key *key = calloc(1, sizeof *key);
    wc_ecc_init(key);
    return key;
}

static ecc_key *private_key(const key_job *job, int curve)
{
    ecc_key *key = empty_key();
    wc_ecc_import_private_key_ex(BYTES(job->secret), NULL, 0, key, curve);
    return key;
}

static ecc_key *public_key(const key_job *job, int curve)
{
    ecc_key *key = empty_key();
    wc_ecc_import_x963_ex(BYTES(job->public_key), key, curve);
    return key;
}

static int generate(uint8_t *output, int curve, word32 length)
{
    ecc_key *key = empty_key();
    return wc_ecc_make_key_ex(new_generator(), length, key, curve) ||
           wc_ecc_export_private_only(key, output, &(word32){length}) ||
           wc_ecc_export_x963(key, output + length, &(word32){1 + 2 * length});
}

static int agree(uint8_t *output, const key_job *job, ecc_key *key, int curve)
{
#ifdef ECC_TIMING_RESISTANT
    wc_ecc_set_rng(key, new_generator());
#endif
    return wc_ecc_shared_secret(key, public_key(job, curve), output, &(word32){job->secret->length});
}

static int sign(uint8_t *output, const key_job *job, ecc_key *key)
{
    int length = job->secret->length;
    mp_int r, s;
    return mp_init(&r) || mp_init(&s) || wc_ecc_sign_hash_ex(BYTES(job->message), new_generator(), key, &r, &s) ||
           mp_to_unsigned_bin_len(&r, output, length) || mp_to_unsigned_bin_len(&s, output + length, length);
}

static int verify(const key_job *job, ecc_key *key)
{
    int length = job->signature->length / 2, is_valid = 0;
    mp_int r, s;
    return mp_init(&r) || mp_init(&s) || mp_read_unsigned_bin(&r, job->signature->bytes, length) ||
           mp_read_unsigned_bin(&s, job->signature->bytes + length, length) ||
           wc_ecc_verify_hash_ex(&r, &s, BYTES(job->message), &is_valid, key) || !is_valid;
}

#define DEFINE_CURVE(name, curve, length)                                                                              \
    void *prepare_##name##_agree(const key_job *job) { return private_key(job, curve); }                               \
    void *prepare_##name##_sign(const key_job *job) { return private_key(job, curve); }                                \
    void *prepare_##name##_verify(const key_job *job) { return public_key(job, curve); }                               \
    int drive_##name##_generate(uint8_t *output, const key_job *job, void *prepared)                                   \
    {                                                                                                                  \
        (void)job, (void)prepared;                                                                                     \
        return generate(output, curve, length);                                                                        \
    }                                                                                                                  \
    int drive_##name##_agree(uint8_t *output, const key_job *job, void *key) { return agree(output, job, key, curve); }\
    int drive_##name##_sign(uint8_t *output, const key_job *job, void *key) { return sign(output, job, key); }         \
    int drive_##name##_verify(uint8_t *output, const key_job *job, void *key) { return (void)output, verify(job, key); }

DEFINE_CURVE(p256, ECC_SECP256R1, 32)
DEFINE_CURVE(p384, ECC_SECP384R1, 48)

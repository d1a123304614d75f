#include "curve_key.h"
#include "mbedtls/ecdsa.h"

static int sign(uint8_t *output, const key_job *job, curve_key *key, mbedtls_md_type_t hash)
{
    size_t length = job->secret->length;
    mbedtls_mpi r, s;
    mbedtls_mpi_init(&r);
    mbedtls_mpi_init(&s);
#ifdef MBEDTLS_ECDSA_DETERMINISTIC
    int status = mbedtls_ecdsa_sign_det_ext(&key->group, &r, &s, &key->secret, BYTES(job->message), hash, RANDOM);
#else
    (void)hash;
    int status = mbedtls_ecdsa_sign(&key->group, &r, &s, &key->secret, BYTES(job->message), RANDOM);
#endif
    if (!status)
        status = mbedtls_mpi_write_binary(&r, output, length) || mbedtls_mpi_write_binary(&s, output + length, length);
    mbedtls_mpi_free(&s);
    mbedtls_mpi_free(&r);
    return status;
}

static int verify(const key_job *job, curve_key *key)
{
    size_t length = job->signature->length / 2;
    mbedtls_mpi r, s;
    mbedtls_mpi_init(&r);
    mbedtls_mpi_init(&s);
    int status = mbedtls_mpi_read_binary(&r, job->signature->bytes, length) ||
                 mbedtls_mpi_read_binary(&s, job->signature->bytes + length, length) ||
                 mbedtls_ecdsa_verify(&key->group, BYTES(job->message), &key->point, &r, &s);
    mbedtls_mpi_free(&s);
    mbedtls_mpi_free(&r);
    return status;
}

static void *public_key_on(mbedtls_ecp_group_id curve, const key_job *job)
{
    curve_key *key = key_on(curve);
    mbedtls_ecp_point_read_binary(&key->group, &key->point, BYTES(job->public_key));
    return key;
}

#define DEFINE_CURVE(name, curve, hash)                                                                                \
    void *prepare_##name##_sign(const key_job *job) { return private_key_on(curve, job); }                             \
    void *prepare_##name##_verify(const key_job *job) { return public_key_on(curve, job); }                            \
    int drive_##name##_sign(uint8_t *output, const key_job *job, void *key) { return sign(output, job, key, hash); }   \
    int drive_##name##_verify(uint8_t *output, const key_job *job, void *key) { return (void)output, verify(job, key); }

DEFINE_CURVE(p256, MBEDTLS_ECP_DP_SECP256R1, MBEDTLS_MD_SHA256)
DEFINE_CURVE(p384, MBEDTLS_ECP_DP_SECP384R1, MBEDTLS_MD_SHA384)

#include "curve_key.h"
#include "mbedtls/ecdh.h"

typedef int number_writer(const mbedtls_mpi *, unsigned char *, size_t);

static int generate(uint8_t *output, curve_key *key, size_t length, number_writer *write)
{
    size_t written;
    return mbedtls_ecdh_gen_public(&key->group, &key->secret, &key->point, RANDOM) ||
           write(&key->secret, output, length) ||
           mbedtls_ecp_point_write_binary(&key->group, &key->point, MBEDTLS_ECP_PF_UNCOMPRESSED, &written,
                                          output + length, 1 + 2 * length);
}

static int agree(uint8_t *output, const key_job *job, curve_key *key, number_writer *write)
{
    mbedtls_mpi shared;
    mbedtls_mpi_init(&shared);
    int status = mbedtls_ecp_point_read_binary(&key->group, &key->point, BYTES(job->public_key)) ||
                 mbedtls_ecdh_compute_shared(&key->group, &shared, &key->point, &key->secret, RANDOM) ||
                 write(&shared, output, job->secret->length);
    mbedtls_mpi_free(&shared);
    return status;
}

#define DEFINE_CURVE(name, curve, length, write)                                                                       \
    int drive_##name##_generate(uint8_t *output, const key_job *job, void *prepared)                                   \
    {                                                                                                                  \
        (void)job, (void)prepared;                                                                                     \
        return generate(output, key_on(curve), length, write);                                                         \
    }                                                                                                                  \
    int drive_##name##_agree(uint8_t *output, const key_job *job, void *key) { return agree(output, job, key, write); }

DEFINE_CURVE(p256, MBEDTLS_ECP_DP_SECP256R1, 32, mbedtls_mpi_write_binary)
DEFINE_CURVE(p384, MBEDTLS_ECP_DP_SECP384R1, 48, mbedtls_mpi_write_binary)

void *prepare_p256_agree(const key_job *job) { return private_key_on(MBEDTLS_ECP_DP_SECP256R1, job); }
void *prepare_p384_agree(const key_job *job) { return private_key_on(MBEDTLS_ECP_DP_SECP384R1, job); }

#ifdef MBEDTLS_ECDH_VARIANT_EVEREST_ENABLED

/* `mbedtls_ecdh_context` takes no secret from outside, so this is the function that it calls. */
void Hacl_Curve25519_crypto_scalarmult(uint8_t *output, uint8_t *secret, uint8_t *point);

int drive_x25519_generate(uint8_t *output, const key_job *job, void *prepared)
{
    (void)job, (void)prepared;
    uint8_t base[32] = {9};
    driver_random(output, sizeof base);
    Hacl_Curve25519_crypto_scalarmult(output + sizeof base, output, base);
    return 0;
}

int drive_x25519_agree(uint8_t *output, const key_job *job, void *prepared)
{
    (void)prepared;
    Hacl_Curve25519_crypto_scalarmult(output, (uint8_t *)job->secret->bytes, (uint8_t *)job->public_key->bytes);
    return 0;
}

#else

DEFINE_CURVE(x25519, MBEDTLS_ECP_DP_CURVE25519, 32, mbedtls_mpi_write_binary_le)

void *prepare_x25519_agree(const key_job *job)
{
    uint8_t clamped[32];
    memcpy(clamped, BYTES(job->secret));
    clamped[0] &= 0xf8;
    clamped[31] = (clamped[31] & 0x3f) | 0x40;
    curve_key *key = key_on(MBEDTLS_ECP_DP_CURVE25519);
    mbedtls_mpi_read_binary_le(&key->secret, clamped, sizeof clamped);
    return key;
}

#endif

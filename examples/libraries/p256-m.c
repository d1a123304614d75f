/* Cyclescout's driver for p256-m, whose points have no leading 04. */
#include <string.h>

#include "driver.h"
#include "p256-m.h"

/* The two functions that it takes from Mbed TLS. */
int32_t psa_generate_random(uint8_t *output, size_t length) { return driver_random(output, length); }
void mbedtls_platform_zeroize(void *memory, size_t length) { memset(memory, 0, length); }

int drive_p256_generate(uint8_t *output, const key_job *job, void *prepared)
{
    output[32] = 4;
    return p256_gen_keypair(output, output + 33);
}

int drive_p256_agree(uint8_t *output, const key_job *job, void *prepared)
{
    return p256_ecdh_shared_secret(output, job->secret->bytes, job->public_key->bytes + 1);
}

int drive_p256_sign(uint8_t *output, const key_job *job, void *prepared)
{
    return p256_ecdsa_sign(output, job->secret->bytes, BYTES(job->message));
}

int drive_p256_verify(uint8_t *output, const key_job *job, void *prepared)
{
    return p256_ecdsa_verify(job->signature->bytes, job->public_key->bytes + 1, BYTES(job->message));
}

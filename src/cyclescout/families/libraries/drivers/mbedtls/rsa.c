/* The private operation always blinds, and checks its result. */
#include "glue.h"
#include "mbedtls/rsa.h"

static mbedtls_rsa_context *empty_key(void)
{
    mbedtls_rsa_context *key = calloc(1, sizeof *key);
#if IS_VERSION_2
    mbedtls_rsa_init(key, MBEDTLS_RSA_PKCS_V15, 0);
#else
    mbedtls_rsa_init(key);
#endif
    return key;
}

/* The first use of a key leaves R^2 with it, and the values that blind the next. */
static void *used_once(mbedtls_rsa_context *key, const rsa_job *job, int (*drive)(uint8_t *, const rsa_job *, void *))
{
    mbedtls_rsa_complete(key);
    if (job->is_kept) {
        uint8_t *output = malloc(job->n->length);
        drive(output, job, key);
        free(output);
    }
    return key;
}

int drive_rsa_public(uint8_t *output, const rsa_job *job, void *key)
{
    return mbedtls_rsa_public(key, job->input->bytes, output);
}

int drive_rsa_private(uint8_t *output, const rsa_job *job, void *key)
{
    return mbedtls_rsa_private(key, RANDOM, job->input->bytes, output);
}

void *prepare_rsa_public(const rsa_job *job)
{
    mbedtls_rsa_context *key = empty_key();
    mbedtls_rsa_import_raw(key, BYTES(job->n), NULL, 0, NULL, 0, NULL, 0, BYTES(job->e));
    return used_once(key, job, drive_rsa_public);
}

void *prepare_rsa_private(const rsa_job *job)
{
    mbedtls_rsa_context *key = empty_key();
    mbedtls_rsa_import_raw(key, BYTES(job->n), BYTES(job->p), BYTES(job->q), BYTES(job->d), BYTES(job->e));
    return used_once(key, job, drive_rsa_private);
}

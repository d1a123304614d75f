#include "glue.h"
#include "mbedtls/gcm.h"

void *prepare_aes_gcm_seal(const message_job *job)
{
    mbedtls_gcm_context *context = calloc(1, sizeof *context);
    mbedtls_gcm_init(context);
    mbedtls_gcm_setkey(context, MBEDTLS_CIPHER_ID_AES, job->key->bytes, 8 * job->key->length);
    return context;
}

void *prepare_aes_gcm_open(const message_job *job) { return prepare_aes_gcm_seal(job); }

int drive_aes_gcm_seal(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length;
    return mbedtls_gcm_crypt_and_tag(context, MBEDTLS_GCM_ENCRYPT, length, BYTES(job->nonce), BYTES(job->associated),
                                     job->data->bytes, output, DRIVER_TAG_BYTES, output + length);
}

int drive_aes_gcm_open(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    return mbedtls_gcm_auth_decrypt(context, length, BYTES(job->nonce), BYTES(job->associated),
                                    job->data->bytes + length, DRIVER_TAG_BYTES, job->data->bytes, output);
}

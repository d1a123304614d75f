#include "glue.h"
#include "mbedtls/chachapoly.h"

void *prepare_chacha20_poly1305_seal(const message_job *job)
{
    mbedtls_chachapoly_context *context = calloc(1, sizeof *context);
    mbedtls_chachapoly_init(context);
    mbedtls_chachapoly_setkey(context, job->key->bytes);
    return context;
}

void *prepare_chacha20_poly1305_open(const message_job *job) { return prepare_chacha20_poly1305_seal(job); }

int drive_chacha20_poly1305_seal(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length;
    return mbedtls_chachapoly_encrypt_and_tag(context, length, job->nonce->bytes, BYTES(job->associated),
                                              job->data->bytes, output, output + length);
}

int drive_chacha20_poly1305_open(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    return mbedtls_chachapoly_auth_decrypt(context, length, job->nonce->bytes, BYTES(job->associated),
                                           job->data->bytes + length, job->data->bytes, output);
}

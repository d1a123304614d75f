#include "glue.h"
#include "mbedtls/aes.h"

static void *keyed(const message_job *job, int (*set_key)(mbedtls_aes_context *, const unsigned char *, unsigned))
{
    mbedtls_aes_context *context = calloc(1, sizeof *context);
    mbedtls_aes_init(context);
    set_key(context, job->key->bytes, 8 * job->key->length);
    return context;
}

#ifdef MBEDTLS_CIPHER_MODE_CBC
static int chained(uint8_t *output, const message_job *job, void *context, int direction)
{
    uint8_t iv[16];
    memcpy(iv, BYTES(job->nonce));
    return mbedtls_aes_crypt_cbc(context, direction, job->data->length, iv, job->data->bytes, output);
}

void *prepare_aes_cbc_encrypt(const message_job *job) { return keyed(job, mbedtls_aes_setkey_enc); }
void *prepare_aes_cbc_decrypt(const message_job *job) { return keyed(job, mbedtls_aes_setkey_dec); }

int drive_aes_cbc_encrypt(uint8_t *output, const message_job *job, void *context)
{
    return chained(output, job, context, MBEDTLS_AES_ENCRYPT);
}

int drive_aes_cbc_decrypt(uint8_t *output, const message_job *job, void *context)
{
    return chained(output, job, context, MBEDTLS_AES_DECRYPT);
}
#endif

#ifdef MBEDTLS_CIPHER_MODE_CTR
void *prepare_aes_ctr(const message_job *job) { return keyed(job, mbedtls_aes_setkey_enc); }

int drive_aes_ctr(uint8_t *output, const message_job *job, void *context)
{
    uint8_t counter[16], stream[16];
    size_t offset = 0;
    memcpy(counter, BYTES(job->nonce));
    return mbedtls_aes_crypt_ctr(context, job->data->length, &offset, counter, stream, job->data->bytes, output);
}
#endif

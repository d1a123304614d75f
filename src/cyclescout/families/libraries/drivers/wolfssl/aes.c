#include "glue.h"

#include <wolfssl/wolfcrypt/aes.h>

static Aes *empty_context(void)
{
    Aes *context = calloc(1, sizeof *context);
    wc_AesInit(context, NULL, INVALID_DEVID);
    return context;
}

static inline void *keyed(const message_job *job, int direction)
{
    Aes *context = empty_context();
    wc_AesSetKey(context, BYTES(job->key), job->nonce->bytes, direction);
    return context;
}

#ifdef HAVE_AES_CBC
void *prepare_aes_cbc_encrypt(const message_job *job) { return keyed(job, AES_ENCRYPTION); }

int drive_aes_cbc_encrypt(uint8_t *output, const message_job *job, void *context)
{
    return wc_AesCbcEncrypt(context, output, BYTES(job->data));
}

#ifdef HAVE_AES_DECRYPT
void *prepare_aes_cbc_decrypt(const message_job *job) { return keyed(job, AES_DECRYPTION); }

int drive_aes_cbc_decrypt(uint8_t *output, const message_job *job, void *context)
{
    return wc_AesCbcDecrypt(context, output, BYTES(job->data));
}
#endif
#endif

#ifdef WOLFSSL_AES_COUNTER
void *prepare_aes_ctr(const message_job *job) { return keyed(job, AES_ENCRYPTION); }

int drive_aes_ctr(uint8_t *output, const message_job *job, void *context)
{
    return wc_AesCtrEncrypt(context, output, BYTES(job->data));
}
#endif

#ifdef HAVE_AESGCM
void *prepare_aes_gcm_seal(const message_job *job)
{
    Aes *context = empty_context();
    wc_AesGcmSetKey(context, BYTES(job->key));
    return context;
}

void *prepare_aes_gcm_open(const message_job *job) { return prepare_aes_gcm_seal(job); }

int drive_aes_gcm_seal(uint8_t *output, const message_job *job, void *context)
{
    return wc_AesGcmEncrypt(context, output, BYTES(job->data), BYTES(job->nonce), output + job->data->length,
                            DRIVER_TAG_BYTES, BYTES(job->associated));
}

int drive_aes_gcm_open(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    return wc_AesGcmDecrypt(context, output, job->data->bytes, length, BYTES(job->nonce), job->data->bytes + length,
                            DRIVER_TAG_BYTES, BYTES(job->associated));
}
#endif

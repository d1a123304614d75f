#include "glue.h"

#include <wolfssl/wolfcrypt/chacha20_poly1305.h>

int drive_chacha20_poly1305_seal(uint8_t *output, const message_job *job, void *prepared)
{
    (void)prepared;
    return wc_ChaCha20Poly1305_Encrypt(job->key->bytes, job->nonce->bytes, BYTES(job->associated), BYTES(job->data),
                                       output, output + job->data->length);
}

int drive_chacha20_poly1305_open(uint8_t *output, const message_job *job, void *prepared)
{
    (void)prepared;
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    return wc_ChaCha20Poly1305_Decrypt(job->key->bytes, job->nonce->bytes, BYTES(job->associated), job->data->bytes,
                                       length, job->data->bytes + length, output);
}

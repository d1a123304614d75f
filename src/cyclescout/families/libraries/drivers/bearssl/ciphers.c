/* Its ciphers work in place, so each message is first copied to the output. */
#include "glue.h"

#define DEFINE_KEYED(function, type, implementation)                                                                   \
    void *function(const message_job *job)                                                                             \
    {                                                                                                                  \
        const type **context = malloc(implementation.context_size);                                                    \
        implementation.init(context, BYTES(job->key));                                                                 \
        return context;                                                                                                \
    }

#define DEFINE_CBC(direction, type, implementation)                                                                    \
    DEFINE_KEYED(prepare_aes_cbc_##direction, type, implementation)                                                    \
    int drive_aes_cbc_##direction(uint8_t *output, const message_job *job, void *context)                              \
    {                                                                                                                  \
        uint8_t iv[16];                                                                                                \
        memcpy(iv, BYTES(job->nonce));                                                                                 \
        implementation.run(context, iv, memcpy(output, BYTES(job->data)), job->data->length);                          \
        return 0;                                                                                                      \
    }

DEFINE_CBC(encrypt, br_block_cbcenc_class, BR_TUNED_AES_CBC_ENCRYPT)
DEFINE_CBC(decrypt, br_block_cbcdec_class, BR_TUNED_AES_CBC_DECRYPT)
DEFINE_KEYED(prepare_aes_ctr, br_block_ctr_class, BR_TUNED_AES_CTR)

int drive_aes_ctr(uint8_t *output, const message_job *job, void *context)
{
    const uint8_t *nonce = job->nonce->bytes;
    uint32_t count = (uint32_t)nonce[12] << 24 | (uint32_t)nonce[13] << 16 | (uint32_t)nonce[14] << 8 | nonce[15];
    BR_TUNED_AES_CTR.run(context, nonce, count, memcpy(output, BYTES(job->data)), job->data->length);
    return 0;
}

void *prepare_aes_gcm_seal(const message_job *job)
{
    br_gcm_context *context = malloc(sizeof *context);
    br_gcm_init(context, prepare_aes_ctr(job), BR_TUNED_GHASH);
    return context;
}

void *prepare_aes_gcm_open(const message_job *job) { return prepare_aes_gcm_seal(job); }

static void run_gcm(uint8_t *output, const message_job *job, br_gcm_context *context, size_t length, int is_sealing)
{
    br_gcm_reset(context, BYTES(job->nonce));
    br_gcm_aad_inject(context, BYTES(job->associated));
    br_gcm_flip(context);
    br_gcm_run(context, is_sealing, memcpy(output, job->data->bytes, length), length);
}

int drive_aes_gcm_seal(uint8_t *output, const message_job *job, void *context)
{
    run_gcm(output, job, context, job->data->length, 1);
    br_gcm_get_tag(context, output + job->data->length);
    return 0;
}

int drive_aes_gcm_open(uint8_t *output, const message_job *job, void *context)
{
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    run_gcm(output, job, context, length, 0);
    return !br_gcm_check_tag(context, job->data->bytes + length);
}

static void run_chacha20_poly1305(uint8_t *output, const message_job *job, size_t length, uint8_t *tag, int is_sealing)
{
    BR_TUNED_POLY1305(job->key->bytes, job->nonce->bytes, memcpy(output, job->data->bytes, length), length,
                      BYTES(job->associated), tag, br_chacha20_ct_run, is_sealing);
}

int drive_chacha20_poly1305_seal(uint8_t *output, const message_job *job, void *prepared)
{
    (void)prepared;
    run_chacha20_poly1305(output, job, job->data->length, output + job->data->length, 1);
    return 0;
}

int drive_chacha20_poly1305_open(uint8_t *output, const message_job *job, void *prepared)
{
    (void)prepared;
    size_t length = job->data->length - DRIVER_TAG_BYTES;
    uint8_t tag[DRIVER_TAG_BYTES], difference = 0;
    run_chacha20_poly1305(output, job, length, tag, 0);
    for (size_t i = 0; i < sizeof tag; i++)
        difference |= tag[i] ^ job->data->bytes[length + i];
    return difference;
}

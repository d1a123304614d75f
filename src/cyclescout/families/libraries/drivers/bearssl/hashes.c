#include "glue.h"

static int authenticate(uint8_t *output, const message_job *job, const br_hmac_key_context *key)
{
    br_hmac_context context;
    br_hmac_init(&context, key, 0);
    br_hmac_update(&context, BYTES(job->data));
    return !br_hmac_out(&context, output);
}

#define DEFINE_HASH(name)                                                                                              \
    int drive_##name##_digest(uint8_t *output, const message_job *job, void *prepared)                                 \
    {                                                                                                                  \
        (void)prepared;                                                                                                \
        br_##name##_context context;                                                                                   \
        br_##name##_init(&context);                                                                                    \
        br_##name##_update(&context, BYTES(job->data));                                                                \
        br_##name##_out(&context, output);                                                                             \
        return 0;                                                                                                      \
    }                                                                                                                  \
    void *prepare_##name##_hmac(const message_job *job)                                                                \
    {                                                                                                                  \
        br_hmac_key_context *key = malloc(sizeof *key);                                                                \
        br_hmac_key_init(key, &br_##name##_vtable, BYTES(job->key));                                                   \
        return key;                                                                                                    \
    }                                                                                                                  \
    int drive_##name##_hmac(uint8_t *output, const message_job *job, void *key) { return authenticate(output, job, key); }

DEFINE_HASH(md5)
DEFINE_HASH(sha1)
DEFINE_HASH(sha256)
DEFINE_HASH(sha384)
DEFINE_HASH(sha512)

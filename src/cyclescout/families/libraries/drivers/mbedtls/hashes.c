#include "glue.h"
#include "mbedtls/md.h"
#include "mbedtls/md5.h"
#include "mbedtls/sha1.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

#if IS_VERSION_2
#define DIGEST(name) mbedtls_##name##_ret
#else
#define DIGEST(name) mbedtls_##name
#endif

static void *keyed(mbedtls_md_type_t type, const message_job *job)
{
    mbedtls_md_context_t *context = calloc(1, sizeof *context);
    mbedtls_md_init(context);
    if (!mbedtls_md_setup(context, mbedtls_md_info_from_type(type), 1))
        mbedtls_md_hmac_starts(context, BYTES(job->key));
    return context;
}

static int authenticate(uint8_t *output, const message_job *job, mbedtls_md_context_t *context)
{
    return mbedtls_md_hmac_update(context, BYTES(job->data)) || mbedtls_md_hmac_finish(context, output);
}

#define DEFINE_HASH(name, type, function, ...)                                                                         \
    int drive_##name##_digest(uint8_t *output, const message_job *job, void *prepared)                                 \
    {                                                                                                                  \
        (void)prepared;                                                                                                \
        return DIGEST(function)(BYTES(job->data), __VA_ARGS__);                                                        \
    }                                                                                                                  \
    void *prepare_##name##_hmac(const message_job *job) { return keyed(type, job); }                                   \
    int drive_##name##_hmac(uint8_t *output, const message_job *job, void *context)                                    \
    {                                                                                                                  \
        return authenticate(output, job, context);                                                                     \
    }

DEFINE_HASH(md5, MBEDTLS_MD_MD5, md5, output)
DEFINE_HASH(sha1, MBEDTLS_MD_SHA1, sha1, output)
DEFINE_HASH(sha256, MBEDTLS_MD_SHA256, sha256, output, 0)
DEFINE_HASH(sha384, MBEDTLS_MD_SHA384, sha512, output, 1)
DEFINE_HASH(sha512, MBEDTLS_MD_SHA512, sha512, output, 0)

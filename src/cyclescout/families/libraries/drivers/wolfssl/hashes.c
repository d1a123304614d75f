#include "glue.h"

#include <wolfssl/wolfcrypt/hash.h>
#include <wolfssl/wolfcrypt/hmac.h>

#ifdef NO_HMAC
#define DEFINE_HMAC(name, type)
#else
#define DEFINE_HMAC(name, type)                                                                                        \
    void *prepare_##name##_hmac(const message_job *job)                                                                \
    {                                                                                                                  \
        Hmac *context = calloc(1, sizeof *context);                                                                    \
        wc_HmacInit(context, NULL, INVALID_DEVID);                                                                     \
        wc_HmacSetKey(context, type, BYTES(job->key));                                                                 \
        return context;                                                                                                \
    }                                                                                                                  \
    int drive_##name##_hmac(uint8_t *output, const message_job *job, void *context)                                    \
    {                                                                                                                  \
        return wc_HmacUpdate(context, BYTES(job->data)) || wc_HmacFinal(context, output);                              \
    }
#endif

#define DEFINE_HASH(name, type, digest)                                                                                \
    DEFINE_HMAC(name, type)                                                                                            \
    int drive_##name##_digest(uint8_t *output, const message_job *job, void *prepared)                                 \
    {                                                                                                                  \
        (void)prepared;                                                                                                \
        return digest(BYTES(job->data), output);                                                                       \
    }

#ifndef NO_MD5
DEFINE_HASH(md5, WC_MD5, wc_Md5Hash)
#endif
#ifndef NO_SHA
DEFINE_HASH(sha1, WC_SHA, wc_ShaHash)
#endif
#ifndef NO_SHA256
DEFINE_HASH(sha256, WC_SHA256, wc_Sha256Hash)
#endif
#ifdef WOLFSSL_SHA384
DEFINE_HASH(sha384, WC_SHA384, wc_Sha384Hash)
#endif
#ifdef WOLFSSL_SHA512
DEFINE_HASH(sha512, WC_SHA512, wc_Sha512Hash)
#endif

#include "cyclescout_mbedtls.h"

#include <stdlib.h>

#include "mbedtls/platform.h"
#include "mbedtls/platform_util.h"
#include "mbedtls/rsa.h"
#include "mbedtls/version.h"

typedef int generator(void *, unsigned char *, size_t);

static void release(uint8_t *secret, size_t length)
{
    if (secret)
        mbedtls_platform_zeroize(secret, length);
    mbedtls_free(secret);
}

static int digest_kind(mbedtls_md_type_t type)
{
    switch (type) {
    case MBEDTLS_MD_NONE: return CYCLESCOUT_DIGEST_RAW;
    case MBEDTLS_MD_SHA1: return CYCLESCOUT_DIGEST_SHA1;
    case MBEDTLS_MD_SHA224: return CYCLESCOUT_DIGEST_SHA224;
    case MBEDTLS_MD_SHA256: return CYCLESCOUT_DIGEST_SHA256;
    case MBEDTLS_MD_SHA384: return CYCLESCOUT_DIGEST_SHA384;
    case MBEDTLS_MD_SHA512: return CYCLESCOUT_DIGEST_SHA512;
    default: return -1;
    }
}

static size_t key_length(void *context)
{
    return cyclescout_modulus_bytes(&((cyclescout_mbedtls_signer *)context)->key);
}

static int sign(void *context, generator *generate, void *generator_context,
#if MBEDTLS_VERSION_MAJOR < 3
                int mode,
#endif
                mbedtls_md_type_t type, unsigned digest_length, const unsigned char *digest, unsigned char *signature)
{
#if MBEDTLS_VERSION_MAJOR < 3
    (void)mode;
#endif
    cyclescout_mbedtls_signer *signer = context;
    size_t random_bytes = cyclescout_random_bytes(&signer->key);
    int kind = digest_kind(type);
    if (kind < 0 || !generate)
        return MBEDTLS_ERR_RSA_BAD_INPUT_DATA;
    uint8_t *random = mbedtls_calloc(1, random_bytes);
    int error = random ? generate(generator_context, random, random_bytes) : MBEDTLS_ERR_PK_ALLOC_FAILED;
    if (!error && cyclescout_pkcs1_sign(&signer->key, signature, key_length(signer), (cyclescout_digest_kind)kind,
                                        (cyclescout_bytes){digest, digest_length}, random, signer->workspace,
                                        signer->workspace_words) != CYCLESCOUT_OK)
        error = MBEDTLS_ERR_RSA_PRIVATE_FAILED;
    release(random, random_bytes);
    return error;
}

static int decrypt(void *context,
#if MBEDTLS_VERSION_MAJOR < 3
                   int mode,
#endif
                   size_t *length, const unsigned char *input, unsigned char *output, size_t room)
{
#if MBEDTLS_VERSION_MAJOR < 3
    (void)mode;
#endif
    (void)context, (void)length, (void)input, (void)output, (void)room;
    return MBEDTLS_ERR_PK_FEATURE_UNAVAILABLE;
}

/* In the order of cyclescout_numbers. */
enum { N, E, D, P, Q, DP, DQ, Q_INVERSE, COUNT };

static int write_numbers(uint8_t *bytes, size_t length, const mbedtls_rsa_context *rsa)
{
    mbedtls_mpi numbers[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        mbedtls_mpi_init(&numbers[i]);
    int error = mbedtls_rsa_export(rsa, &numbers[N], &numbers[P], &numbers[Q], &numbers[D], &numbers[E]);
    if (!error)
        error = mbedtls_rsa_export_crt(rsa, &numbers[DP], &numbers[DQ], &numbers[Q_INVERSE]);
    for (size_t i = 0; i < COUNT; i++) {
        if (!error)
            error = mbedtls_mpi_write_binary(&numbers[i], bytes + i * length, length);
        mbedtls_mpi_free(&numbers[i]);
    }
    return error;
}

static int may_choose_tls_1_3(const mbedtls_ssl_config *config)
{
#ifdef MBEDTLS_SSL_PROTO_TLS1_3
    return !config || config->MBEDTLS_PRIVATE(max_tls_version) != MBEDTLS_SSL_VERSION_TLS1_2;
#else
    (void)config;
    return 0;
#endif
}

int cyclescout_mbedtls_setup(mbedtls_pk_context *context, cyclescout_mbedtls_signer *signer,
                             const mbedtls_pk_context *parsed)
{
    if (mbedtls_pk_get_type(parsed) != MBEDTLS_PK_RSA)
        return MBEDTLS_ERR_PK_TYPE_MISMATCH;
    if (may_choose_tls_1_3(signer->config))
        return MBEDTLS_ERR_PK_FEATURE_UNAVAILABLE;
    size_t length = mbedtls_pk_get_len(parsed);
    uint8_t *bytes = mbedtls_calloc(COUNT, length);
    int error = bytes ? write_numbers(bytes, length, mbedtls_pk_rsa(*parsed)) : MBEDTLS_ERR_PK_ALLOC_FAILED;
    if (!error) {
#define NUMBER(index) {bytes + index * length, length}
        const cyclescout_numbers numbers = {
            NUMBER(N), NUMBER(E), NUMBER(D), NUMBER(P), NUMBER(Q), NUMBER(DP), NUMBER(DQ), NUMBER(Q_INVERSE),
        };
        error = (int)cyclescout_key_pack(signer->packed, signer->packed_words, signer->stage, &numbers,
                                         signer->workspace, signer->workspace_words);
    }
    release(bytes, COUNT * length);
    if (!error)
        error = (int)cyclescout_key_open(&signer->key, signer->stage, signer->packed);
    if (!error && !cyclescout_random_bytes(&signer->key))
        error = CYCLESCOUT_WRONG_STAGE;
    if (!error)
        error = mbedtls_pk_setup_rsa_alt(context, signer, decrypt, sign, key_length);
    if (error)
        mbedtls_platform_zeroize(signer->packed, signer->packed_words * sizeof *signer->packed);
    return error;
}

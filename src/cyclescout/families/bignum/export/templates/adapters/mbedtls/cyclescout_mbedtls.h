/*
 * Makes Mbed TLS 2.28 or 3.x sign with the exported code, through MBEDTLS_PK_RSA_ALT_SUPPORT.
 *
 * Mbed TLS asks such a key for PKCS #1 v1.5 only, so this serves TLS 1.2 and not 1.3. It does not decrypt. Mbed TLS
 * blinds its own private operations but not a foreign key's, so the stage must blind.
 */
#ifndef CYCLESCOUT_MBEDTLS_H
#define CYCLESCOUT_MBEDTLS_H

#include "cyclescout.h"
#include "mbedtls/pk.h"
#include "mbedtls/ssl.h"

#ifndef MBEDTLS_PK_RSA_ALT_SUPPORT
#error "This adapter needs Mbed TLS 2.28 or 3.x, built with MBEDTLS_PK_RSA_ALT_SUPPORT."
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* You fill in all but `key`. It and its memory must outlive the context, and serve one thread at a time. */
typedef struct {
    const cyclescout_stage *stage;
    uint32_t *packed;
    size_t packed_words;
    uint32_t *workspace;
    size_t workspace_words;
    const mbedtls_ssl_config *config; /* that will use the key; may be null if Mbed TLS is built without TLS 1.3 */
    cyclescout_key key;
} cyclescout_mbedtls_signer;

/*
 * Sets up `context`, which is initialised and empty, to sign with the key in `parsed`. You may free `parsed` then.
 * Returns 0, one of Mbed TLS's errors, which are negative, or a cyclescout_status. It refuses what it cannot serve:
 *
 *     MBEDTLS_ERR_PK_FEATURE_UNAVAILABLE    the configuration may choose TLS 1.3; first call
 *                                           mbedtls_ssl_conf_max_tls_version(config, MBEDTLS_SSL_VERSION_TLS1_2)
 *     CYCLESCOUT_WRONG_STAGE                the stage does not blind; explore with --axis blinding=yes
 */
int cyclescout_mbedtls_setup(mbedtls_pk_context *context, cyclescout_mbedtls_signer *signer,
                             const mbedtls_pk_context *parsed);

#ifdef __cplusplus
}
#endif

#endif

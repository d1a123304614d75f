/*
 * tls_client PORT [unblinded | any-version]: fetches a page over TLS 1.2 on loopback, signing with the export. It reads
 * its PEM files from here. The two options are mistakes that the adapter refuses.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cyclescout_mbedtls.h"
#include "mbedtls/ctr_drbg.h"
#include "mbedtls/entropy.h"
#include "mbedtls/net_sockets.h"
#include "mbedtls/ssl.h"
#include "mbedtls/version.h"

#define CHECK(call) check(call, #call)

static unsigned multiplications;

void count(void)
{
    multiplications++;
}

static void check(int error, const char *call)
{
    if (error) {
        fprintf(stderr, "%s: %d\n", call, error);
        exit(1);
    }
}

int main(int count_of_arguments, char **arguments)
{
    static mbedtls_entropy_context entropy;
    static mbedtls_ctr_drbg_context generator;
    static mbedtls_x509_crt server, client;
    static mbedtls_pk_context parsed, key;
    static mbedtls_ssl_config config;
    static mbedtls_ssl_context ssl;
    static mbedtls_net_context socket;
    static uint32_t packed[CYCLESCOUT_STAGE_BLINDED_PACKED_WORDS], workspace[CYCLESCOUT_STAGE_BLINDED_WORKSPACE_WORDS];
    static cyclescout_mbedtls_signer signer = {
        .stage = &cyclescout_stage_blinded,
        .packed = packed,
        .packed_words = CYCLESCOUT_STAGE_BLINDED_PACKED_WORDS,
        .workspace = workspace,
        .workspace_words = CYCLESCOUT_STAGE_BLINDED_WORKSPACE_WORDS,
        .config = &config,
    };
    CHECK(count_of_arguments < 2);
    const char *mistake = count_of_arguments > 2 ? arguments[2] : "";
    if (!strcmp(mistake, "unblinded"))
        signer.stage = &cyclescout_stage_private;
    mbedtls_entropy_init(&entropy);
    mbedtls_ctr_drbg_init(&generator);
    CHECK(mbedtls_ctr_drbg_seed(&generator, mbedtls_entropy_func, &entropy, NULL, 0));
    CHECK(mbedtls_x509_crt_parse_file(&server, "server.pem"));
    CHECK(mbedtls_x509_crt_parse_file(&client, "client.pem"));
#if MBEDTLS_VERSION_MAJOR < 3
    CHECK(mbedtls_pk_parse_keyfile(&parsed, "client.key", NULL));
#else
    CHECK(mbedtls_pk_parse_keyfile(&parsed, "client.key", NULL, mbedtls_ctr_drbg_random, &generator));
#endif
    mbedtls_ssl_config_init(&config);
    CHECK(mbedtls_ssl_config_defaults(&config, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM, 0));
#if MBEDTLS_VERSION_MAJOR >= 3
    if (strcmp(mistake, "any-version"))
        mbedtls_ssl_conf_max_tls_version(&config, MBEDTLS_SSL_VERSION_TLS1_2);
#endif
    CHECK(cyclescout_mbedtls_setup(&key, &signer, &parsed));
    mbedtls_pk_free(&parsed);

    mbedtls_ssl_conf_rng(&config, mbedtls_ctr_drbg_random, &generator);
    mbedtls_ssl_conf_ca_chain(&config, &server, NULL);
    CHECK(mbedtls_ssl_conf_own_cert(&config, &client, &key));
    mbedtls_ssl_init(&ssl);
    CHECK(mbedtls_ssl_setup(&ssl, &config));
    CHECK(mbedtls_ssl_set_hostname(&ssl, "server"));
    CHECK(mbedtls_net_connect(&socket, "127.0.0.1", arguments[1], MBEDTLS_NET_PROTO_TCP));
    mbedtls_ssl_set_bio(&ssl, &socket, mbedtls_net_send, mbedtls_net_recv, NULL);
    CHECK(mbedtls_ssl_handshake(&ssl));

    static const unsigned char request[] = "GET / HTTP/1.0\r\n\r\n";
    CHECK(mbedtls_ssl_write(&ssl, request, sizeof request - 1) < 0);
    printf("%u multiplications\n", multiplications);
    unsigned char page[1024];
    for (int length; (length = mbedtls_ssl_read(&ssl, page, sizeof page)) > 0;)
        fwrite(page, 1, (size_t)length, stdout);
    return 0;
}

/* Watches the driver from both sides, and gives Python what PSA and TLS have only as macros and structs. */
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "cyclescout_psa.h"
#include "mbedtls/net_sockets.h"
#include "mbedtls/psa_util.h"
#include "mbedtls/ssl.h"

/* ---- The linker sends the hooks' calls here ---- */

#define WATCH(entry, parameters, arguments)                                                                            \
    unsigned served_##entry, passed_on_##entry;                                                                        \
    psa_status_t __real_cyclescout_transparent_##entry parameters;                                                     \
    psa_status_t __wrap_cyclescout_transparent_##entry parameters                                                      \
    {                                                                                                                  \
        psa_status_t status = __real_cyclescout_transparent_##entry arguments;                                         \
        ++*(status == PSA_ERROR_NOT_SUPPORTED ? &passed_on_##entry : &served_##entry);                                 \
        return status;                                                                                                 \
    }
#define KEY const psa_key_attributes_t *a, const uint8_t *k, size_t n
#define INPUT psa_algorithm_t alg, const uint8_t *in, size_t in_length
#define OUTPUT uint8_t *out, size_t room, size_t *length

WATCH(sign_hash, (KEY, INPUT, OUTPUT), (a, k, n, alg, in, in_length, out, room, length))
WATCH(verify_hash, (KEY, INPUT, const uint8_t *s, size_t length), (a, k, n, alg, in, in_length, s, length))
WATCH(key_agreement, (KEY, INPUT, OUTPUT), (a, k, n, alg, in, in_length, out, room, length))
WATCH(generate_key, (const psa_key_attributes_t *a, OUTPUT), (a, out, room, length))
WATCH(export_public_key, (KEY, OUTPUT), (a, k, n, out, room, length))

/* ---- The preprocessor sends the driver's calls here ---- */

int held_blocks, unwiped_blocks, has_no_memory, has_no_entropy, random_bytes;
const uint8_t *scripted_random;

void *watched_calloc(size_t count, size_t size)
{
    void *block = has_no_memory ? NULL : calloc(count, size);
    if (block) {
        memset(block, 0, malloc_usable_size(block));
        held_blocks++;
    }
    return block;
}

void watched_free(uint8_t *block)
{
    uint8_t any = 0;
    for (size_t i = 0; i < malloc_usable_size(block); i++)
        any |= block[i];
    unwiped_blocks += any != 0;
    held_blocks--;
    free(block);
}

psa_status_t watched_random(uint8_t *output, size_t length)
{
    if (has_no_entropy)
        return PSA_ERROR_INSUFFICIENT_ENTROPY;
    psa_status_t status = psa_generate_random(output, length);
    if (scripted_random)
        memcpy(output, scripted_random + random_bytes, length);
    random_bytes += (int)length;
    return status;
}

/* ---- For Python ---- */

/* Imports the data, or without any generates a key of that many bits. */
psa_status_t make_key(psa_key_id_t *key, psa_key_type_t type, psa_algorithm_t alg, const uint8_t *data, size_t size)
{
    psa_key_attributes_t attributes = PSA_KEY_ATTRIBUTES_INIT;
    psa_set_key_type(&attributes, type);
    psa_set_key_algorithm(&attributes, alg);
    psa_set_key_usage_flags(&attributes, PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH | PSA_KEY_USAGE_DERIVE |
                                             PSA_KEY_USAGE_EXPORT);
    if (data)
        return psa_import_key(&attributes, data, size, key);
    psa_set_key_bits(&attributes, size);
    return psa_generate_key(&attributes, key);
}

/* Both sides prove themselves. It then sends a line, and returns 0 or Mbed TLS's error. */
int shake_hands(int socket, int is_server, const char *authority_file, const char *own_file)
{
    static const unsigned char line[] = "through the driver\n";
    mbedtls_net_context peer = {socket};
    mbedtls_x509_crt authority, own;
    mbedtls_pk_context key;
    mbedtls_ssl_config config;
    mbedtls_ssl_context ssl;
    mbedtls_x509_crt_init(&authority);
    mbedtls_x509_crt_init(&own);
    mbedtls_pk_init(&key);
    mbedtls_ssl_config_init(&config);
    mbedtls_ssl_init(&ssl);

    int error = mbedtls_ssl_config_defaults(&config, is_server, MBEDTLS_SSL_TRANSPORT_STREAM, 0);
    mbedtls_ssl_conf_rng(&config, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
    mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_REQUIRED);
    mbedtls_ssl_conf_ca_chain(&config, &authority, NULL);
    mbedtls_ssl_conf_read_timeout(&config, 60000);
    error = error ?: mbedtls_x509_crt_parse_file(&authority, authority_file);
    error = error ?: mbedtls_x509_crt_parse_file(&own, own_file);
    error = error ?: mbedtls_pk_parse_keyfile(&key, own_file, NULL, mbedtls_psa_get_random, MBEDTLS_PSA_RANDOM_STATE);
    error = error ?: mbedtls_ssl_conf_own_cert(&config, &own, &key);
    error = error ?: mbedtls_ssl_setup(&ssl, &config);
    error = error ?: mbedtls_ssl_set_hostname(&ssl, is_server ? NULL : "peer");
    mbedtls_ssl_set_bio(&ssl, &peer, mbedtls_net_send, NULL, mbedtls_net_recv_timeout);
    error = error ?: mbedtls_ssl_handshake(&ssl);
    error = error ?: mbedtls_ssl_write(&ssl, line, sizeof line - 1) != sizeof line - 1;
    error = error ?: mbedtls_ssl_close_notify(&ssl);

    mbedtls_ssl_free(&ssl);
    mbedtls_ssl_config_free(&config);
    mbedtls_pk_free(&key);
    mbedtls_x509_crt_free(&own);
    mbedtls_x509_crt_free(&authority);
    return error;
}

/* One end of a connection with Mbed TLS's defaults. Each call returns an error, or the length of its output. */
#include <string.h>

#include "mbedtls/ctr_drbg.h"
#include "mbedtls/entropy.h"
#include "mbedtls/ssl.h"
#include "mbedtls/version.h"

static mbedtls_entropy_context entropy;
static mbedtls_ctr_drbg_context generator;
static mbedtls_x509_crt certificate;
static mbedtls_pk_context key;
static mbedtls_ssl_config config;
static mbedtls_ssl_context ssl;

static const unsigned char *incoming;
static unsigned char *outgoing;
static size_t incoming_bytes, outgoing_room;

static int send_bytes(void *unused, const unsigned char *bytes, size_t length)
{
    if (length > outgoing_room)
        return MBEDTLS_ERR_SSL_BUFFER_TOO_SMALL;
    memcpy(outgoing, bytes, length);
    outgoing += length;
    outgoing_room -= length;
    return (int)length;
}

static int receive_bytes(void *unused, unsigned char *bytes, size_t length)
{
    if (!incoming_bytes)
        return MBEDTLS_ERR_SSL_WANT_READ;
    length = length < incoming_bytes ? length : incoming_bytes;
    memcpy(bytes, incoming, length);
    incoming += length;
    incoming_bytes -= length;
    return (int)length;
}

static int load_identity(const unsigned char *key_der, int key_bytes, const unsigned char *der, int bytes)
{
    mbedtls_entropy_init(&entropy);
    mbedtls_ctr_drbg_init(&generator);
    return mbedtls_ctr_drbg_seed(&generator, mbedtls_entropy_func, &entropy, NULL, 0) ||
           mbedtls_x509_crt_parse_der(&certificate, der, bytes) ||
#if MBEDTLS_VERSION_MAJOR < 3
           mbedtls_pk_parse_key(&key, key_der, key_bytes, NULL, 0);
#else
           mbedtls_pk_parse_key(&key, key_der, key_bytes, NULL, 0, mbedtls_ctr_drbg_random, &generator);
#endif
}

int peer_start(int is_server, const unsigned char *key_der, int key_bytes, const unsigned char *der, int bytes)
{
    if (mbedtls_pk_get_type(&key) == MBEDTLS_PK_NONE && load_identity(key_der, key_bytes, der, bytes))
        return -1;
    mbedtls_ssl_free(&ssl);
    mbedtls_ssl_config_free(&config);
    mbedtls_ssl_config_init(&config);
    mbedtls_ssl_init(&ssl);
    const int role = is_server ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT;
    if (mbedtls_ssl_config_defaults(&config, role, MBEDTLS_SSL_TRANSPORT_STREAM, MBEDTLS_SSL_PRESET_DEFAULT))
        return -1;
    mbedtls_ssl_conf_rng(&config, mbedtls_ctr_drbg_random, &generator);
    mbedtls_ssl_conf_authmode(&config, MBEDTLS_SSL_VERIFY_NONE);
    if (mbedtls_ssl_conf_own_cert(&config, &certificate, &key) || mbedtls_ssl_setup(&ssl, &config))
        return -1;
    mbedtls_ssl_set_bio(&ssl, NULL, send_bytes, receive_bytes, NULL);
    return 0;
}

int peer_exchange(const unsigned char *wire, int length, unsigned char *output, int room)
{
    incoming = wire, incoming_bytes = length, outgoing = output, outgoing_room = room;
    const int error = mbedtls_ssl_handshake(&ssl);
    return error && error != MBEDTLS_ERR_SSL_WANT_READ ? error : (int)(outgoing - output);
}

int peer_seal(const unsigned char *data, int length, unsigned char *output, int room)
{
    outgoing = output, outgoing_room = room;
    const int written = mbedtls_ssl_write(&ssl, data, length);
    return written < 0 ? written : (int)(outgoing - output);
}

int peer_open(const unsigned char *record, int length, unsigned char *output, int room)
{
    incoming = record, incoming_bytes = length, outgoing_room = 0;
    return mbedtls_ssl_read(&ssl, output, room);
}

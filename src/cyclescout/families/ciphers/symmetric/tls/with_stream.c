/* Records under a stream cipher, which encrypts the data and its MAC. */
#include "symmetric/common/stream.h"
#include "symmetric/tls/tls.h"

CS_ROUTINE void cs_tls_stream_key(const void *cipher, cs_tls_direction *direction, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((), ());
    const cs_stream_cipher *stream = cipher;
    stream->set_key(direction->keys + CS_TLS_PADS_BYTES, key, key_bytes, direction->iv);
}

CS_ROUTINE uint32_t cs_tls_stream_seal(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                       uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = room + CS_TLS_HEADROOM;
    const cs_stream_cipher *cipher = suite->sealing_cipher;
    cs_copy(body, input, bytes);
    cs_tls_mac(suite->mac, direction->keys, body + bytes, covered, body - CS_TLS_LEAD_BYTES, bytes);
    bytes += suite->mac->digest_bytes;
    cipher->process(direction->keys + CS_TLS_PADS_BYTES, body, body, bytes);
    return (uint32_t)bytes;
}

CS_ROUTINE uint32_t cs_tls_stream_open(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                       uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = room + CS_TLS_HEADROOM;
    const cs_stream_cipher *cipher = suite->opening_cipher;
    if (bytes < suite->mac->digest_bytes)
        return CS_TLS_REFUSED;
    cipher->process(direction->keys + CS_TLS_PADS_BYTES, body, input, bytes);
    bytes -= suite->mac->digest_bytes;
    return (uint32_t)bytes | cs_tls_check_mac(suite->mac, direction->keys, covered, body - CS_TLS_LEAD_BYTES, bytes);
}

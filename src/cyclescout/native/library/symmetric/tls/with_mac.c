/* Records with a MAC, which is then encrypted with the data. */
#include "symmetric/common/block.h"
#include "symmetric/common/stream.h"
#include "symmetric/tls/tls.h"

CS_ROUTINE void cs_tls_append_mac(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record,
                                  const uint8_t *covered, const uint8_t *data, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = record + CS_TLS_HEADROOM;
    cs_copy(body - CS_TLS_COVERED_BYTES, covered, CS_TLS_COVERED_BYTES);
    cs_copy(body, data, bytes);
    cs_hmac(suite->mac, state->pads, body + bytes, body - CS_TLS_COVERED_BYTES, CS_TLS_COVERED_BYTES + bytes,
            state->scratch);
    cs_fill(body - 16, 0, 16);
}

CS_ROUTINE void cs_tls_stream_key(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *key)
{
    CS_TRACE((), ());
    const cs_stream_cipher *cipher = suite->cipher;
    cipher->set_key(state->context, key, suite->key_bytes, state->iv);
}

CS_ROUTINE size_t cs_tls_stream(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record,
                                const uint8_t *covered, const uint8_t *data, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = record + CS_TLS_HEADROOM;
    const cs_stream_cipher *cipher = suite->cipher;
    cs_tls_append_mac(suite, state, record, covered, data, bytes);
    bytes += suite->mac->digest_bytes;
    cipher->process(state->context, body, body, bytes);
    return bytes;
}

CS_ROUTINE void cs_tls_cbc_key(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *key)
{
    CS_TRACE((), ());
    const cs_block_program *program = suite->cipher;
    program->cipher->set_key(state->context, key, suite->key_bytes);
}

/* The explicit IV is the encrypted sequence number, which no attacker can predict (NIST SP 800-38A, appendix C). */
CS_ROUTINE size_t cs_tls_cbc(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record,
                             const uint8_t *covered, const uint8_t *data, size_t bytes)
{
    CS_TRACE((), (padding_bytes));
    uint8_t *const body = record + CS_TLS_HEADROOM;
    const cs_block_program *program = suite->cipher;
    const size_t block_bytes = suite->explicit_iv_bytes;
    cs_tls_append_mac(suite, state, record, covered, data, bytes);
    bytes += suite->mac->digest_bytes;

    const uint8_t padding = (uint8_t)(~bytes & (block_bytes - 1));
    CS_COUNT(padding_bytes, padding);
    CS_ROLLED
    do
        body[bytes++] = padding;
    while (bytes & (block_bytes - 1));

    cs_copy(body - 8, covered, 8);
    const cs_message whole = {NULL, 0, state->iv, NULL, 0, body - block_bytes, block_bytes + bytes, 1};
    program->mode(program->cipher, state->context, body - block_bytes, &whole, state->scratch);
    return bytes;
}

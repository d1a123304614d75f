/* Records under an AEAD, as in RFC 5288 and RFC 7905. */
#include "symmetric/common/aead.h"
#include "symmetric/tls/tls.h"

CS_ROUTINE void cs_tls_aead_key(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *key)
{
    CS_TRACE((), ());
    const cs_aead *aead = suite->cipher;
    aead->set_key(aead, state->context, key, suite->key_bytes);
}

/* GCM's fixed IV ends in zeros, so one formula gives both nonces. Its explicit part is the sequence number. */
CS_ROUTINE size_t cs_tls_aead(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record,
                              const uint8_t *covered, const uint8_t *data, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = record + CS_TLS_HEADROOM;
    _Alignas(4) uint8_t nonce[CS_NONCE_BYTES];
    cs_put_word(nonce, 0, cs_get_word(state->iv, 0));
    CS_EACH(i, 2) cs_put_word(nonce, 1 + i, cs_get_word(state->iv, 1 + i) ^ cs_get_word(covered, i));
    cs_copy(body - suite->explicit_iv_bytes, covered, suite->explicit_iv_bytes);
    const cs_message plain = {NULL, 0, nonce, covered, CS_TLS_COVERED_BYTES, data, bytes, 1};
    cs_aead_seal(suite->cipher, state->context, body, &plain);
    return bytes + CS_TAG_BYTES;
}

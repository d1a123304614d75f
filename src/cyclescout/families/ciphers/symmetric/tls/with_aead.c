/* Records under an AEAD, as in RFC 5288 and RFC 7905. */
#include "symmetric/common/aead.h"
#include "symmetric/tls/tls.h"

CS_ROUTINE void cs_tls_aead_key(const void *cipher, cs_tls_direction *direction, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((), ());
    const cs_aead *aead = cipher;
    aead->set_key(aead, direction->keys, key, key_bytes);
}

/* GCM's fixed IV ends in zeros, so one formula gives both nonces. */
CS_INLINE void make_nonce(uint8_t *nonce, const cs_tls_direction *direction, const uint8_t *counter)
{
    cs_put_word(nonce, 0, cs_get_word(direction->iv, 0));
    CS_EACH(i, 2) cs_put_word(nonce, 1 + i, cs_get_word(direction->iv, 1 + i) ^ cs_get_word(counter, i));
}

/* The explicit part of the nonce, if there is one, is the sequence number. */
CS_ROUTINE uint32_t cs_tls_aead_seal(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                     uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = room + CS_TLS_HEADROOM;
    _Alignas(4) uint8_t nonce[CS_NONCE_BYTES];
    make_nonce(nonce, direction, covered);
    cs_copy(body - suite->explicit_iv_bytes, covered, suite->explicit_iv_bytes);
    cs_tls_set_length_before(covered + CS_TLS_COVERED_BYTES, bytes);
    const cs_message plain = {NULL, 0, nonce, covered, CS_TLS_COVERED_BYTES, input, bytes, 1};
    cs_aead_seal(suite->sealing_cipher, direction->keys, body, &plain);
    return (uint32_t)bytes + CS_TAG_BYTES;
}

/* The peer chooses its explicit part as it likes. */
CS_ROUTINE uint32_t cs_tls_aead_open(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                     uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), ());
    uint8_t *const body = room + CS_TLS_HEADROOM;
    if (bytes < CS_TAG_BYTES)
        return CS_TLS_REFUSED;
    _Alignas(4) uint8_t nonce[CS_NONCE_BYTES], counter[8];
    CS_EACH(i, 2) cs_put_word(counter, i, cs_get_word(covered, i));
    cs_copy(counter, input, suite->explicit_iv_bytes);
    make_nonce(nonce, direction, counter);
    cs_tls_set_length_before(covered + CS_TLS_COVERED_BYTES, bytes - CS_TAG_BYTES);
    const uint8_t *const ciphertext = input + suite->explicit_iv_bytes;
    const cs_message sealed = {NULL, 0, nonce, covered, CS_TLS_COVERED_BYTES, ciphertext, bytes, 1};
    if (!cs_aead_open(suite->opening_cipher, direction->keys, body, &sealed))
        return CS_TLS_REFUSED;
    return (uint32_t)bytes - CS_TAG_BYTES;
}

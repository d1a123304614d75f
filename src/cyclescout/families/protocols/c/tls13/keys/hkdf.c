#include "tls13/keys/keys.h"

enum { SCRATCH_BYTES = CS_TLS13_MAX_STATE_BYTES + CS_TLS13_MAX_BLOCK_BYTES };

CS_ROUTINE void cs_tls13_key(const cs_tls13_suite *suite, uint8_t *pads, const uint8_t *secret)
{
    CS_TRACE((), ());
    _Alignas(8) uint8_t scratch[SCRATCH_BYTES];
    cs_hmac_set_key(suite->hash, pads, secret, suite->secret_bytes, scratch);
}

/* Not cs_hmac, whose outer hash takes the whole inner state: SHA-384 cuts that too. */
CS_ROUTINE void cs_tls13_mac(const cs_tls13_suite *suite, const uint8_t *pads, uint8_t *output, size_t output_bytes,
                             const uint8_t *input, size_t input_bytes)
{
    CS_TRACE((), ());
    const cs_hash *hash = suite->hash;
    _Alignas(8) uint8_t scratch[SCRATCH_BYTES], digest[CS_TLS13_MAX_STATE_BYTES];
    cs_hash_finish(hash, pads, hash->block_bytes, digest, input, 0, input_bytes, scratch);
    cs_hash_finish(hash, pads + hash->digest_bytes, hash->block_bytes, digest, digest, 0, suite->secret_bytes, scratch);
    cs_copy(output, digest, output_bytes);
}

CS_ROUTINE void cs_tls13_expand(const cs_tls13_suite *suite, const uint8_t *pads, uint8_t *output, size_t output_bytes,
                                const uint8_t *label, size_t label_bytes, const uint8_t *context, size_t context_bytes)
{
    CS_TRACE((), ());
    enum { LABEL_AT = 9 };
    _Alignas(4) uint8_t info[LABEL_AT + CS_TLS13_MAX_LABEL_BYTES + 1 + CS_TLS13_MAX_CONTEXT_BYTES + 1];
    cs_put_word(info, 0, (uint32_t)(output_bytes << 8 | (6 + label_bytes) << 16) | (uint32_t)'t' << 24);
    cs_put_word(info, 1, 'l' | 's' << 8 | '1' << 16 | (uint32_t)'3' << 24);
    info[8] = ' ';
    uint8_t *next = info + LABEL_AT;
    cs_copy(next, label, label_bytes);
    next += label_bytes;
    *next++ = (uint8_t)context_bytes;
    cs_copy(next, context, context_bytes);
    next += context_bytes;
    *next++ = 1; /* HKDF's counter of blocks */
    cs_tls13_mac(suite, pads, output, output_bytes, info, (size_t)(next - info));
}

CS_ROUTINE void cs_tls13_derive(const cs_tls13_suite *suite, uint8_t *output, const uint8_t *secret,
                                const uint8_t *label, size_t label_bytes, const uint8_t *context, size_t context_bytes)
{
    CS_TRACE((), ());
    cs_tls13_keyed pads;
    cs_tls13_key(suite, pads.bytes, secret);
    cs_tls13_expand(suite, pads.bytes, output, suite->secret_bytes, label, label_bytes, context, context_bytes);
}

CS_ROUTINE void cs_tls13_traffic_keys(const cs_tls13_suite *suite, uint8_t *keys, const uint8_t *secret)
{
    CS_TRACE((), ());
    cs_tls13_keyed pads;
    cs_tls13_key(suite, pads.bytes, secret);
    cs_tls13_expand(suite, pads.bytes, keys, suite->key_bytes, CS_TLS13_LABEL("key"), secret, 0);
    cs_tls13_expand(suite, pads.bytes, keys + suite->key_bytes, CS_TLS13_IV_BYTES, CS_TLS13_LABEL("iv"), secret, 0);
}

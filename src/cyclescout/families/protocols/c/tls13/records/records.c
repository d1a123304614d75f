#include "tls13/records/records.h"

enum { APPLICATION_DATA = 23, VERSION_BYTE = 3 };

CS_ROUTINE void cs_tls13_set_keys(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, const uint8_t *keys)
{
    CS_TRACE((), ());
    direction->sequence = 0;
    cs_copy(direction->iv, keys + cipher->key_bytes, CS_NONCE_BYTES);
    cipher->aead->set_key(cipher->aead, direction->context, keys, cipher->key_bytes);
}

CS_INLINE void next_nonce(uint8_t *nonce, cs_tls13_direction *direction)
{
    const uint64_t sequence = direction->sequence++;
    cs_put_word(nonce, 0, cs_get_word(direction->iv, 0));
    cs_put_word(nonce, 1, cs_get_word(direction->iv, 1) ^ cs_swap32((uint32_t)(sequence >> 32)));
    cs_put_word(nonce, 2, cs_get_word(direction->iv, 2) ^ cs_swap32((uint32_t)sequence));
}

CS_ROUTINE void cs_tls13_seal(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, uint8_t *room,
                              const uint8_t *inner, size_t inner_bytes)
{
    CS_TRACE((), ());
    uint8_t *const header = room + CS_TLS13_HEADER_AT;
    header[0] = APPLICATION_DATA;
    cs_store_be32(header + 1, VERSION_BYTE << 24 | VERSION_BYTE << 16 | (uint32_t)(inner_bytes + CS_TAG_BYTES));
    _Alignas(4) uint8_t nonce[CS_NONCE_BYTES];
    next_nonce(nonce, direction);
    const cs_message plain = {NULL, 0, nonce, header, CS_TLS13_HEADER_BYTES, inner, inner_bytes, 1};
    cs_aead_seal(cipher->aead, direction->context, room + CS_TLS13_HEADROOM, &plain);
}

CS_ROUTINE uint32_t cs_tls13_open(const cs_tls13_cipher *cipher, cs_tls13_direction *direction, uint8_t *inner,
                                  const uint8_t *room)
{
    CS_TRACE((), (zeros));
    _Alignas(4) uint8_t nonce[CS_NONCE_BYTES];
    next_nonce(nonce, direction);
    const uint8_t *const header = room + CS_TLS13_HEADER_AT, *const body = room + CS_TLS13_HEADROOM;
    const cs_message sealed = {NULL, 0, nonce, header, CS_TLS13_HEADER_BYTES, body, cs_tls13_body_bytes(room), 1};
    if (!cs_aead_open(cipher->aead, direction->context, inner, &sealed))
        return CS_TLS13_REFUSED;
    uint32_t bytes = (uint32_t)sealed.input_bytes - CS_TAG_BYTES;
    CS_ROLLED_ENDLESS
    for (; bytes && !inner[bytes - 1]; bytes--)
        CS_COUNT(zeros, 1);
    return bytes;
}

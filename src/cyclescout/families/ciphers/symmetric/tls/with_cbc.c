/* Records under CBC, with the MAC inside the encryption or, as in RFC 7366, after it. The explicit IV is one block. */
#include "symmetric/common/block.h"
#include "symmetric/tls/tls.h"

enum { MAX_BLOCK_BYTES = 16, MAX_BATCH_BYTES = 128 };

CS_ROUTINE void cs_tls_cbc_key(const void *cipher, cs_tls_direction *direction, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((), ());
    const cs_block_program *program = cipher;
    program->cipher->set_key(direction->keys + CS_TLS_PADS_BYTES, key, key_bytes);
}

/* The explicit IV is the encrypted sequence number, which no attacker can predict (NIST SP 800-38A, appendix C). */
CS_ROUTINE uint32_t cs_tls_cbc_seal(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                    uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), (padding_bytes, inner_macs));
    uint8_t *const body = room + CS_TLS_HEADROOM;
    const cs_block_program *program = suite->sealing_cipher;
    const size_t block_bytes = suite->explicit_iv_bytes;
    cs_copy(body, input, bytes);
    if (!direction->encrypt_then_mac) {
        CS_COUNT(inner_macs, 1);
        cs_tls_mac(suite->mac, direction->keys, body + bytes, covered, body - CS_TLS_LEAD_BYTES, bytes);
        bytes += suite->mac->digest_bytes;
    }

    const uint8_t padding = (uint8_t)(~bytes & (block_bytes - 1));
    CS_COUNT(padding_bytes, padding);
    CS_ROLLED
    do
        body[bytes++] = padding;
    while (bytes & (block_bytes - 1));

    _Alignas(8) uint8_t scratch[MAX_BLOCK_BYTES];
    uint8_t *const fragment = body - block_bytes;
    cs_copy(body - 8, covered, 8);
    const cs_message whole = {NULL, 0, direction->iv, NULL, 0, fragment, block_bytes + bytes, 1};
    program->mode(program->cipher, direction->keys + CS_TLS_PADS_BYTES, fragment, &whole, scratch);
    if (direction->encrypt_then_mac) {
        cs_tls_mac(suite->mac, direction->keys, body + bytes, covered, fragment - CS_TLS_LEAD_BYTES,
                   block_bytes + bytes);
        bytes += suite->mac->digest_bytes;
    }
    return (uint32_t)bytes;
}

CS_INLINE void decrypt(const cs_tls_suite *suite, const cs_tls_direction *direction, uint8_t *body,
                       const uint8_t *fragment, size_t bytes)
{
    _Alignas(8) uint8_t scratch[MAX_BATCH_BYTES];
    const cs_block_program *program = suite->opening_cipher;
    const cs_message blocks = {NULL, 0, fragment, NULL, 0, fragment + suite->explicit_iv_bytes, bytes, 1};
    program->mode(program->cipher, direction->keys + CS_TLS_PADS_BYTES, body, &blocks, scratch);
}

CS_ROUTINE uint32_t cs_tls_cbc_open(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                    uint8_t *covered, const uint8_t *input, size_t bytes)
{
    CS_TRACE((), (padding_bytes, inner_macs));
    uint8_t *const body = room + CS_TLS_HEADROOM;
    const size_t block_bytes = suite->explicit_iv_bytes, mac_bytes = suite->mac->digest_bytes;
    if (bytes <= mac_bytes)
        return CS_TLS_REFUSED;
    if (!direction->encrypt_then_mac) {
        CS_COUNT(inner_macs, 1);
        if (bytes & (block_bytes - 1))
            return CS_TLS_REFUSED;
        decrypt(suite, direction, body, input, bytes);
        return cs_tls_check_padded_mac(suite->mac, direction->keys, covered, body - CS_TLS_LEAD_BYTES, bytes);
    }

    uint8_t *const fragment = body - block_bytes;
    cs_copy(fragment, input, block_bytes + bytes);
    bytes -= mac_bytes;
    if (bytes & (block_bytes - 1) ||
        cs_tls_check_mac(suite->mac, direction->keys, covered, fragment - CS_TLS_LEAD_BYTES, block_bytes + bytes))
        return CS_TLS_REFUSED;
    decrypt(suite, direction, body, fragment, bytes);

    /* The record is authentic, so its padding is no oracle. */
    const size_t padding = body[bytes - 1];
    if (padding >= bytes)
        return CS_TLS_REFUSED;
    uint32_t difference = 0;
    CS_COUNT(padding_bytes, padding);
    CS_ROLLED
    for (size_t place = bytes - 1 - padding; place < bytes; place++)
        difference |= body[place] ^ (uint32_t)padding;
    return (uint32_t)(bytes - 1 - padding) | cs_tls_nonzero(difference);
}

/* The MAC of a record whose length is public. */
#include "symmetric/tls/tls.h"

CS_ROUTINE void cs_tls_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *tag, uint8_t *covered, uint8_t *lead,
                           size_t bytes)
{
    CS_TRACE((), ());
    _Alignas(8) uint8_t scratch[CS_TLS_SCRATCH_BYTES];
    uint8_t *const message = lead + CS_TLS_LEAD_BYTES - CS_TLS_COVERED_BYTES;
    cs_tls_set_length_before(covered + CS_TLS_COVERED_BYTES, bytes);
    cs_copy(message, covered, CS_TLS_COVERED_BYTES);
    cs_hmac(hash, pads, tag, message, CS_TLS_COVERED_BYTES + bytes, scratch);
    cs_fill(lead, 0, CS_TLS_LEAD_BYTES);
}

CS_ROUTINE uint32_t cs_tls_check_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *covered, uint8_t *lead,
                                     size_t bytes)
{
    CS_TRACE((), (words));
    CS_COUNT(words, hash->digest_bytes / 4);
    _Alignas(4) uint8_t tag[CS_TLS_MAX_DIGEST_BYTES];
    cs_tls_mac(hash, pads, tag, covered, lead, bytes);
    const uint8_t *const given = lead + CS_TLS_LEAD_BYTES + bytes;
    uint32_t difference = 0;
    CS_ROLLED
    for (size_t i = 0; i < hash->digest_bytes / 4; i++)
        difference = cs_opaque(difference | (cs_get_word(tag, i) ^ cs_load_le32(given + 4 * i)));
    return cs_tls_nonzero(difference);
}

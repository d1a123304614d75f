/*
 * The MAC of a CBC record without encrypt-then-MAC. Its padding says where the data ends, and must stay secret until
 * the MAC is found right: no branch or address may depend on it, or timing decrypts records ("Lucky Thirteen").
 */
#include "symmetric/tls/tls.h"

enum { MAX_PADDING = 255, BLOCK_BYTES = CS_TLS_HASH_BLOCK_BYTES, RING_BYTES = CS_TLS_MAX_DIGEST_BYTES };

/* Compresses every block that could be the last, and keeps the state after the one that is. */
CS_ROUTINE void cs_tls_hidden_length_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *digest,
                                         const uint8_t *message, uint32_t bytes, uint32_t most)
{
    CS_TRACE((), (has_sure_blocks, blocks));
    _Alignas(8) uint8_t state[CS_TLS_MAX_DIGEST_BYTES], kept[CS_TLS_MAX_DIGEST_BYTES], block[BLOCK_BYTES];
    const uint32_t block_mask = ~(uint32_t)(BLOCK_BYTES - 1), last = (bytes + 8) & block_mask;
    cs_fill(kept, 0, sizeof kept);
    cs_copy(state, pads, sizeof state);

    uint32_t at = (most - MAX_PADDING) & cs_tls_below(MAX_PADDING, most) & block_mask;
    if (at) {
        CS_COUNT(has_sure_blocks, 1);
        hash->compress(state, message, 0, at);
    }
    CS_ROLLED
    for (; at <= most + 8; at += BLOCK_BYTES) {
        CS_COUNT(blocks, 1);
        CS_ROLLED
        for (uint32_t i = 0; i < BLOCK_BYTES; i++) {
            /* Hidden, or the compiler may count the loop from the secret length. */
            const uint32_t place = cs_opaque(at + i);
            const uint32_t is_data = cs_tls_below(place, bytes), is_end = cs_tls_below(place, bytes + 1) ^ is_data;
            /* Past the longest message it reads the first byte, which the mask drops. */
            block[i] = (uint8_t)((message[place & cs_tls_below(place, most)] & is_data) | (0x80 & is_end));
        }
        const uint32_t is_last = ~cs_tls_nonzero(at ^ last), bits = 8 * (BLOCK_BYTES + bytes);
        cs_store_be32(block + BLOCK_BYTES - 4, cs_load_be32(block + BLOCK_BYTES - 4) | (bits & is_last));
        hash->compress(state, block, 0, BLOCK_BYTES);
        CS_ROLLED
        for (size_t i = 0; i < sizeof state / 4; i++)
            cs_put_word(kept, i, cs_get_word(kept, i) | (cs_get_word(state, i) & is_last));
    }
    hash->write(digest, kept, hash->digest_bytes);
}

/* Turns the ring so that the byte at `offset` comes first, one bit of the offset at a time. */
CS_INLINE void turn(uint8_t *ring, uint32_t offset)
{
    _Alignas(4) uint8_t before[RING_BYTES];
    CS_ROLLED
    for (uint32_t step = 1; step < RING_BYTES; step *= 2) {
        const uint32_t moves = cs_tls_nonzero(offset & step);
        cs_copy(before, ring, RING_BYTES);
        CS_ROLLED
        for (uint32_t i = 0; i < RING_BYTES; i++)
            ring[i] ^= (uint8_t)((before[i] ^ before[(i + step) % RING_BYTES]) & moves);
    }
}

CS_ROUTINE uint32_t cs_tls_check_padded_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *covered, uint8_t *lead,
                                            size_t bytes)
{
    CS_TRACE((), (scanned_bytes, words));
    uint8_t *const start = lead + CS_TLS_LEAD_BYTES;
    const uint32_t mac_bytes = (uint32_t)hash->digest_bytes, most = (uint32_t)bytes - mac_bytes - 1;
    const uint32_t padding = start[bytes - 1], is_too_long = cs_tls_below(most, padding);
    const uint32_t data_bytes = most - (padding & ~is_too_long);
    uint32_t difference = is_too_long;

    _Alignas(4) uint8_t given[RING_BYTES], tag[CS_TLS_MAX_DIGEST_BYTES];
    cs_fill(given, 0, sizeof given);
    CS_ROLLED
    for (uint32_t place = (most - MAX_PADDING) & cs_tls_below(MAX_PADDING, most); place < bytes; place++) {
        CS_COUNT(scanned_bytes, 1);
        const uint32_t at = cs_opaque(place), is_padding = ~cs_tls_below(at, data_bytes + mac_bytes);
        difference |= (start[place] ^ padding) & is_padding;
        given[place % RING_BYTES] |= (uint8_t)(start[place] & ~is_padding & ~cs_tls_below(at, data_bytes));
    }
    turn(given, data_bytes);

    _Alignas(8) uint8_t scratch[CS_TLS_SCRATCH_BYTES];
    cs_tls_set_length_before(covered + CS_TLS_COVERED_BYTES, data_bytes);
    cs_copy(start - CS_TLS_COVERED_BYTES, covered, CS_TLS_COVERED_BYTES);
    cs_tls_hidden_length_mac(hash, pads, tag, start - CS_TLS_COVERED_BYTES, CS_TLS_COVERED_BYTES + data_bytes,
                             CS_TLS_COVERED_BYTES + most);
    cs_hash_finish(hash, pads + mac_bytes, BLOCK_BYTES, tag, tag, 0, mac_bytes, scratch);
    CS_COUNT(words, mac_bytes / 4);
    CS_ROLLED
    for (size_t i = 0; i < mac_bytes / 4; i++)
        difference = cs_opaque(difference | (cs_get_word(tag, i) ^ cs_get_word(given, i)));
    return data_bytes | cs_tls_nonzero(difference);
}

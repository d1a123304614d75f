#include "symmetric/tls/tls.h"

enum { CHUNK_BYTES = 32, MAX_SEED_BYTES = 24 + 2 * CS_TLS_RANDOM_BYTES, MAX_KEY_BLOCK_BYTES = 128 };

/* Aligned, so that they are copied in the same way on every machine. */
static _Alignas(4) const char MASTER[] = "master secret", EXTENDED[] = "extended master secret";
static _Alignas(4) const char EXPANSION[] = "key expansion";

CS_ROUTINE void cs_tls_prf(const cs_hash *hash, uint8_t *output, size_t bytes, const uint8_t *secret,
                           size_t secret_bytes, const cs_tls_seed *seed)
{
    CS_TRACE((), (chunks, second_values));
    _Alignas(8) uint8_t pads[CS_TLS_PADS_BYTES], scratch[CS_TLS_SCRATCH_BYTES], chunk[CHUNK_BYTES];
    /* The RFC's A(i), then the seed. */
    _Alignas(4) uint8_t chain[CHUNK_BYTES + MAX_SEED_BYTES];
    uint8_t *const joined = chain + CHUNK_BYTES;
    size_t seed_bytes = seed->label_bytes + CS_TLS_RANDOM_BYTES;
    cs_copy(joined, seed->label, seed->label_bytes);
    cs_copy(joined + seed->label_bytes, seed->first, CS_TLS_RANDOM_BYTES);
    if (seed->second) {
        CS_COUNT(second_values, 1);
        cs_copy(joined + seed_bytes, seed->second, CS_TLS_RANDOM_BYTES);
        seed_bytes += CS_TLS_RANDOM_BYTES;
    }
    cs_hmac_set_key(hash, pads, secret, secret_bytes, scratch);
    cs_hmac(hash, pads, chain, joined, seed_bytes, scratch);
    CS_ROLLED_ENDLESS
    for (;; output += CHUNK_BYTES, bytes -= CHUNK_BYTES) {
        CS_COUNT(chunks, 1);
        cs_hmac(hash, pads, chunk, chain, CHUNK_BYTES + seed_bytes, scratch);
        if (bytes <= CHUNK_BYTES)
            break;
        cs_copy(output, chunk, CHUNK_BYTES);
        cs_hmac(hash, pads, chain, chain, CHUNK_BYTES, scratch);
    }
    cs_copy(output, chunk, bytes);
}

CS_ROUTINE void cs_tls_master_secret(const cs_tls_suite *suite, uint8_t *master, const uint8_t *premaster,
                                     size_t premaster_bytes, const cs_tls_terms *terms)
{
    CS_TRACE((), (extended));
    cs_tls_seed seed = {MASTER, sizeof MASTER - 1, terms->client_random, terms->server_random};
    if (terms->session_hash) {
        CS_COUNT(extended, 1);
        seed = (cs_tls_seed){EXTENDED, sizeof EXTENDED - 1, terms->session_hash, NULL};
    }
    cs_tls_prf(suite->prf, master, CS_TLS_MASTER_BYTES, premaster, premaster_bytes, &seed);
}

/* `writer` is 0 for the records of the client, and 1 for those of the server. The block has each pair in that order. */
CS_INLINE void set_direction(const cs_tls_suite *suite, const void *cipher, cs_tls_direction *direction,
                             const uint8_t *block, size_t writer, const cs_tls_terms *terms)
{
    const uint8_t *const keys = block + 2 * suite->mac_key_bytes, *const ivs = keys + 2 * suite->key_bytes;
    direction->sequence = 0;
    direction->encrypt_then_mac = (uint32_t)terms->encrypt_then_mac;
    cs_fill(direction->iv, 0, sizeof direction->iv);
    cs_copy(direction->iv, ivs + writer * suite->fixed_iv_bytes, suite->fixed_iv_bytes);
    suite->set_key(cipher, direction, keys + writer * suite->key_bytes, suite->key_bytes);
}

CS_ROUTINE void cs_tls_set_keys(const cs_tls_suite *suite, void *session, const uint8_t *master,
                                const cs_tls_terms *terms)
{
    CS_TRACE((), (macs));
    _Alignas(8) uint8_t block[MAX_KEY_BLOCK_BYTES], scratch[CS_TLS_SCRATCH_BYTES];
    const size_t mac_key_bytes = suite->mac_key_bytes, own = terms->is_server, peer = 1 - own;
    const cs_tls_seed seed = {EXPANSION, sizeof EXPANSION - 1, terms->server_random, terms->client_random};
    cs_tls_prf(suite->prf, block, 2 * (mac_key_bytes + suite->key_bytes + suite->fixed_iv_bytes), master,
               CS_TLS_MASTER_BYTES, &seed);

    cs_tls_direction *const sending = session, *const receiving = cs_tls_receiving(suite, session);
    set_direction(suite, suite->sealing_cipher, sending, block, own, terms);
    set_direction(suite, suite->opening_cipher, receiving, block, peer, terms);
    if (suite->mac) {
        CS_COUNT(macs, 1);
        cs_hmac_set_key(suite->mac, sending->keys, block + own * mac_key_bytes, mac_key_bytes, scratch);
        cs_hmac_set_key(suite->mac, receiving->keys, block + peer * mac_key_bytes, mac_key_bytes, scratch);
    }
}

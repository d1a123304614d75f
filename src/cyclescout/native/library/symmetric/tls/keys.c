#include "symmetric/tls/tls.h"

enum { CHUNK_BYTES = 32, LABEL_BYTES = 13, SEED_BYTES = LABEL_BYTES + 2 * CS_TLS_RANDOM_BYTES };

CS_ROUTINE void cs_tls_prf(const cs_hash *hash, cs_tls_state *state, uint8_t *output, size_t bytes,
                           const uint8_t *secret, const char *label, const uint8_t *first_random,
                           const uint8_t *second_random)
{
    CS_TRACE((), (chunks));
    /* The RFC's A(i), then the seed. */
    _Alignas(4) uint8_t chain[CHUNK_BYTES + SEED_BYTES];
    uint8_t *const seed = chain + CHUNK_BYTES;
    cs_copy(seed, label, LABEL_BYTES);
    cs_copy(seed + LABEL_BYTES, first_random, CS_TLS_RANDOM_BYTES);
    cs_copy(seed + LABEL_BYTES + CS_TLS_RANDOM_BYTES, second_random, CS_TLS_RANDOM_BYTES);
    cs_hmac_set_key(hash, state->pads, secret, CS_TLS_SECRET_BYTES, state->scratch);
    cs_hmac(hash, state->pads, chain, seed, SEED_BYTES, state->scratch);
    CS_ROLLED_ENDLESS
    for (size_t done = 0;;) {
        CS_COUNT(chunks, 1);
        cs_hmac(hash, state->pads, output + done, chain, sizeof chain, state->scratch);
        if ((done += CHUNK_BYTES) >= bytes)
            return;
        cs_hmac(hash, state->pads, chain, chain, CHUNK_BYTES, state->scratch);
    }
}

CS_ROUTINE void cs_tls_set_keys(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *secret,
                                const uint8_t *randoms)
{
    CS_TRACE((), (full_handshakes, macs));
    const uint8_t *const client = randoms, *const server = randoms + CS_TLS_RANDOM_BYTES;
    _Alignas(4) uint8_t master[2 * CHUNK_BYTES], block[4 * CHUNK_BYTES];
    if (!suite->is_resumed) {
        CS_COUNT(full_handshakes, 1);
        cs_tls_prf(suite->prf, state, master, CS_TLS_SECRET_BYTES, secret, "master secret", client, server);
        secret = master;
    }

    /* The key block has the client's and the server's MAC key, then their keys, then their IVs. */
    const size_t key_at = 2 * suite->mac_key_bytes, iv_at = key_at + 2 * suite->key_bytes;
    cs_tls_prf(suite->prf, state, block, iv_at + 2 * suite->fixed_iv_bytes, secret, "key expansion", server, client);
    cs_fill(state->iv, 0, sizeof state->iv);
    cs_copy(state->iv, block + iv_at, suite->fixed_iv_bytes);
    suite->set_key(suite, state, block + key_at);
    if (suite->mac) {
        CS_COUNT(macs, 1);
        cs_hmac_set_key(suite->mac, state->pads, block, suite->mac_key_bytes, state->scratch);
    }
}

/* HMAC, as in RFC 2104. */
#include "symmetric/common/hash.h"

CS_ROUTINE void cs_hmac_set_key(const cs_hash *hash, uint8_t *pads, const uint8_t *key, size_t key_bytes,
                                uint8_t *scratch)
{
    CS_TRACE((), (long_keys, lanes, words));
    const size_t digest_bytes = hash->digest_bytes, block_bytes = hash->block_bytes;
    uint8_t *const states = scratch, *const block = scratch + hash->lanes * digest_bytes;
    if (key_bytes > block_bytes) {
        CS_COUNT(long_keys, 1);
        cs_hash_finish(hash, hash->initial_state, 0, block, key, 0, key_bytes, scratch);
        cs_copy(pads, block, digest_bytes);
        key = pads;
        key_bytes = digest_bytes;
    }
    cs_fill(block, 0, block_bytes);
    cs_copy(block, key, key_bytes);

    /* The second mask also takes the first away. */
    uint32_t mask = 0x36363636;
    CS_ROLLED
    for (uint8_t *pad = pads; pad != pads + 2 * digest_bytes; pad += digest_bytes, mask ^= 0x5c5c5c5c) {
        CS_COUNT(words, block_bytes / 4);
        CS_ROLLED
        for (size_t i = 0; i < block_bytes / 4; i++)
            cs_put_word(block, i, cs_get_word(block, i) ^ mask);
        CS_ROLLED
        for (uint8_t *state = states; state != block; state += digest_bytes) {
            CS_COUNT(lanes, 1);
            cs_copy(state, hash->initial_state, digest_bytes);
        }
        hash->compress(states, block, 0, block_bytes);
        cs_copy(pad, states, digest_bytes);
    }
}

CS_ROUTINE void cs_hmac(const cs_hash *hash, const uint8_t *pads, uint8_t *tags, const uint8_t *input, size_t bytes,
                        uint8_t *scratch)
{
    CS_TRACE((), ());
    const size_t digest_bytes = hash->digest_bytes;
    cs_hash_finish(hash, pads, hash->block_bytes, tags, input, bytes, bytes, scratch);
    cs_hash_finish(hash, pads + digest_bytes, hash->block_bytes, tags, tags, digest_bytes, digest_bytes, scratch);
}

CS_ROUTINE void cs_hmac_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace)
{
    CS_TRACE((), (passes));
    const size_t bytes = message->input_bytes;
    uint8_t *const pads = workspace, *const scratch = workspace + 2 * hash->digest_bytes;
    cs_hmac_set_key(hash, pads, message->key, message->key_bytes, scratch);
    CS_ROLLED
    for (size_t done = 0; done != message->streams; done += hash->lanes) {
        CS_COUNT(passes, 1);
        cs_hmac(hash, pads, output + done * hash->digest_bytes, message->input + done * bytes, bytes, scratch);
    }
}

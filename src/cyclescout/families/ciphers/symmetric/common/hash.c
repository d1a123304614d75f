#include "symmetric/common/hash.h"

CS_ROUTINE void cs_hash_finish(const cs_hash *hash, const void *state, size_t earlier_bytes, uint8_t *digests,
                               const uint8_t *input, size_t stride, size_t bytes, uint8_t *scratch)
{
    CS_TRACE((), (lanes, has_blocks, spills, big_endian));
    const size_t block_bytes = hash->block_bytes, rest = bytes & (block_bytes - 1), whole = bytes - rest;
    const size_t states_bytes = hash->lanes * hash->digest_bytes, tails_bytes = hash->lanes * block_bytes;
    uint8_t *const states = scratch, *const tails = scratch + states_bytes;

    cs_fill(tails, 0, tails_bytes);
    CS_ROLLED
    for (size_t to = 0, tail = 0, from = whole; to != states_bytes; to += hash->digest_bytes) {
        CS_COUNT(lanes, 1);
        cs_copy(states + to, state, hash->digest_bytes);
        cs_copy(tails + tail, input + from, rest);
        tails[tail + rest] = 0x80;
        tail += block_bytes;
        from += stride;
    }
    if (whole) {
        CS_COUNT(has_blocks, 1);
        hash->compress(states, input, stride, whole);
    }
    if (rest + hash->length_bytes >= block_bytes) {
        CS_COUNT(spills, 1);
        hash->compress(states, tails, block_bytes, block_bytes);
        cs_fill(tails, 0, tails_bytes);
    }

    const uint64_t bits = ((uint64_t)earlier_bytes + bytes) << 3;
    uint8_t count[8];
    if (hash->is_big_endian) {
        CS_COUNT(big_endian, 1);
        cs_store_be64(count, bits);
    } else {
        cs_store_le32(count, (uint32_t)bits);
        cs_store_le32(count + 4, (uint32_t)(bits >> 32));
    }
    CS_ROLLED
    for (size_t end = tails_bytes; end; end -= block_bytes) {
        cs_put_word(tails + end - 8, 0, cs_load_le32(count));
        cs_put_word(tails + end - 8, 1, cs_load_le32(count + 4));
    }
    hash->compress(states, tails, block_bytes, block_bytes);
    hash->write(digests, states, states_bytes);
}

CS_ROUTINE void cs_hash_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace)
{
    CS_TRACE((), (passes));
    const size_t bytes = message->input_bytes;
    CS_ROLLED
    for (size_t done = 0; done != message->streams; done += hash->lanes) {
        CS_COUNT(passes, 1);
        cs_hash_finish(hash, hash->initial_state, 0, output + done * hash->digest_bytes, message->input + done * bytes,
                       bytes, bytes, workspace);
    }
}

#define WRITER(name, word, store)                                                                                      \
    CS_ROUTINE void name(uint8_t *digests, const void *states, size_t bytes)                                           \
    {                                                                                                                  \
        CS_TRACE((), (words));                                                                                         \
        CS_COUNT(words, bytes / sizeof(word));                                                                         \
        const word *next = states;                                                                                     \
        CS_ROLLED                                                                                                      \
        for (uint8_t *end = digests + bytes; digests != end; digests += sizeof(word))                                  \
            store(digests, *next++);                                                                                   \
    }

WRITER(cs_write_le32, uint32_t, cs_store_le32)
WRITER(cs_write_be32, uint32_t, cs_store_be32)
WRITER(cs_write_be64, uint64_t, cs_store_be64)

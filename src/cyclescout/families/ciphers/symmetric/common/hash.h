/*
 * Hashes of Merkle and Damgard's kind, and HMAC over any of them. The chaining state is as long as the digest.
 *
 * A variant hashes `lanes` messages of one length at once. They stand `stride` bytes apart; their states follow each
 * other, as do their digests. The scratch holds a state and a block for each lane.
 */
#ifndef CS_SYMMETRIC_HASH_H
#define CS_SYMMETRIC_HASH_H

#include "symmetric/common/message.h"

/* `bytes` is one whole block or more. */
typedef void cs_compression(void *states, const uint8_t *input, size_t stride, size_t bytes);

/* A word of each message, in the vector type of GCC and clang. */
#define CS_LANES_OF(type, lanes) type __attribute__((vector_size(sizeof(type) * (lanes))))

/* Each lane turned. ROL and ROR take one lane at a time, and no compiler finds them in the shifts. */
#if defined(__riscv) && defined(CS_HAS_ROTATE)
#define CS_TURN_LANES(rotate, x, count)                                                                                \
    __extension__({                                                                                                    \
        __typeof__((x) + 0) turned = (x);                                                                              \
        CS_UNROLL_BY(4)                                                                                                \
        for (unsigned lane = 0; lane < sizeof turned / sizeof turned[0]; lane++)                                       \
            turned[lane] = rotate(turned[lane], count);                                                                \
        turned;                                                                                                        \
    })
#define CS_LANES_ROTL32(x, count) CS_TURN_LANES(cs_rotl32, x, count)
#define CS_LANES_ROTR64(x, count) CS_TURN_LANES(cs_rotr64, x, count)
#else
#define CS_LANES_ROTL32(x, count) ((x) << (count) | (x) >> (32 - (count)))
#define CS_LANES_ROTR64(x, count) ((x) >> (count) | (x) << (64 - (count)))
#endif

/* A statement for each t below 16, with 1, 8 or 16 copies in a pass. Clang unrolls no vectors that a core lacks. */
#define CS_STEPS(copies, t, ...) CS_ROLLED for (unsigned t = 0; t < 16;) { CS_COPIES_##copies({ __VA_ARGS__; } t++;) }
#define CS_COPIES_1(...) __VA_ARGS__
#define CS_COPIES_4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define CS_COPIES_8(...) CS_COPIES_4(__VA_ARGS__) CS_COPIES_4(__VA_ARGS__)
#define CS_COPIES_16(...) CS_COPIES_8(__VA_ARGS__) CS_COPIES_8(__VA_ARGS__)

/* Writes states as digests, by the width and byte order of their words. */
typedef void cs_digest_writer(uint8_t *digests, const void *states, size_t bytes);
cs_digest_writer cs_write_le32, cs_write_be32, cs_write_be64;

typedef struct {
    cs_compression *compress;
    cs_digest_writer *write;
    const void *initial_state;
    size_t digest_bytes, block_bytes; /* a multiple of 4, and a power of two */
    size_t length_bytes;              /* the padding's room for the count of bits */
    size_t is_big_endian;             /* that count */
    size_t lanes;
} cs_hash;

/* Hashes messages to their end, from a state that has absorbed `earlier_bytes`. The digests may replace the input. */
void cs_hash_finish(const cs_hash *hash, const void *state, size_t earlier_bytes, uint8_t *digests,
                    const uint8_t *input, size_t stride, size_t bytes, uint8_t *scratch);

/* `pads` is two states: after the inner block of the key, and after the outer one. */
void cs_hmac_set_key(const cs_hash *hash, uint8_t *pads, const uint8_t *key, size_t key_bytes, uint8_t *scratch);
void cs_hmac(const cs_hash *hash, const uint8_t *pads, uint8_t *tags, const uint8_t *input, size_t bytes,
             uint8_t *scratch);

/* The streams are a multiple of the lanes. The workspace is the scratch, which for HMAC follows the pads. */
void cs_hash_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace);
void cs_hmac_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace);

#endif

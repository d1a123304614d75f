#include "symmetric/sha1/sha1.h"

const uint32_t cs_sha1_initial_state[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};

CS_INLINE uint32_t expand(uint32_t w[16], unsigned t)
{
    return w[t % 16] = cs_rotl32(w[t % 16] ^ w[(t + 2) % 16] ^ w[(t + 8) % 16] ^ w[(t + 13) % 16], 1);
}

#define ROUNDS(unrolling, first, end, mixed, constant, next_word)                                                      \
    CS_UNROLL_BY(unrolling)                                                                                            \
    for (unsigned t = first; t < end; t++) {                                                                           \
        const uint32_t sum = e + (next_word) + constant + (mixed) + cs_rotl32(a, 5);                                   \
        e = d, d = c, c = cs_rotl32(b, 30), b = a, a = sum;                                                            \
    }

/* The constants are 2^30 times the square roots of 2, 3, 5 and 10. */
#define COMPRESSION(name, unrolling)                                                                                   \
    CS_ROUTINE void name(void *states, const uint8_t *input, size_t stride, size_t bytes)                              \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, bytes / 64);                                                                                  \
        (void)stride;                                                                                                  \
        uint32_t *state = states, w[16];                                                                               \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + bytes; input != end; input += 64) {                                          \
            uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];                             \
            ROUNDS(unrolling, 0, 16, d ^ (b & (c ^ d)), 0x5a827999, w[t] = cs_load_be32(input + 4 * t))                \
            ROUNDS(unrolling, 16, 20, d ^ (b & (c ^ d)), 0x5a827999, expand(w, t))                                     \
            ROUNDS(unrolling, 20, 40, b ^ c ^ d, 0x6ed9eba1, expand(w, t))                                             \
            ROUNDS(unrolling, 40, 60, (b & c) + (d & (b ^ c)), 0x8f1bbcdc, expand(w, t))                               \
            ROUNDS(unrolling, 60, 80, b ^ c ^ d, 0xca62c1d6, expand(w, t))                                             \
            state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;                                 \
        }                                                                                                              \
    }

COMPRESSION(cs_sha1_by_1, 1)
COMPRESSION(cs_sha1_by_80, 20)

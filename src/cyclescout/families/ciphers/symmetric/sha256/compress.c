#include "symmetric/sha256/rounds.h"

#define COMPRESSION(name, inner, outer)                                                                                \
    CS_ROUTINE void name(void *states, const uint8_t *input, size_t stride, size_t bytes)                              \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, bytes / 64);                                                                                  \
        (void)stride;                                                                                                  \
        uint32_t *state = states, v[8], w[16];                                                                         \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + bytes; input != end; input += 64) {                                          \
            CS_UNROLL_BY(8)                                                                                            \
            for (unsigned i = 0; i < 8; i++)                                                                           \
                v[i] = state[i];                                                                                       \
            CS_UNROLL_BY(inner)                                                                                        \
            for (unsigned t = 0; t < 16; t++)                                                                          \
                step(v, cs_sha256_constants[t] + (w[t] = cs_load_be32(input + 4 * t)));                                \
            CS_UNROLL_BY(outer)                                                                                        \
            for (const uint32_t *k = cs_sha256_constants + 16; k != cs_sha256_constants + 64; k += 16) {               \
                CS_UNROLL_BY(inner)                                                                                    \
                for (unsigned t = 0; t < 16; t++)                                                                      \
                    step(v, k[t] + expand(w, t));                                                                      \
            }                                                                                                          \
            CS_UNROLL_BY(8)                                                                                            \
            for (unsigned i = 0; i < 8; i++)                                                                           \
                state[i] += v[i];                                                                                      \
        }                                                                                                              \
    }

COMPRESSION(cs_sha256_by_1, 1, 1)
COMPRESSION(cs_sha256_by_16, 16, 1)
COMPRESSION(cs_sha256_by_64, 16, 3)

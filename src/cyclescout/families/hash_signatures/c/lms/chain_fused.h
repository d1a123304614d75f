/*
 * A chain that stays in SHA-256's words from step to step. Every block of it begins with the same five words, so
 * their rounds are done once.
 */
#include "lms/lms.h"
#include "symmetric/sha256/rounds.h"

#define FUSED_CHAIN(name, passes_unrolled)                                                                             \
    CS_ROUTINE void name(const cs_lms_program *program, uint8_t *block, unsigned first, unsigned end)                  \
    {                                                                                                                  \
        CS_TRACE((), (steps));                                                                                         \
        CS_COUNT(steps, end - first);                                                                                  \
        (void)program;                                                                                                 \
        uint32_t head[5], start[8], link[8], v[8], w[16];                                                              \
        CS_EACH(i, 8) {                                                                                                \
            start[i] = cs_sha256_initial_state[i];                                                                     \
            link[i] = cs_load_be32(block + CS_LMS_LINK_AT + 4 * i);                                                    \
        }                                                                                                              \
        CS_EACH(t, 5)                                                                                                  \
            step(start, cs_sha256_constants[t] + (head[t] = cs_load_be32(block + 4 * t)));                             \
        const uint32_t chain = (uint32_t)block[20] << 24 | (uint32_t)block[21] << 16;                                  \
        CS_ROLLED                                                                                                      \
        do {                                                                                                           \
            CS_EACH(t, 5)                                                                                              \
                w[t] = head[t];                                                                                        \
            w[5] = chain | first << 8 | link[0] >> 24;                                                                 \
            CS_EACH(i, 7)                                                                                              \
                w[6 + i] = link[i] << 8 | link[i + 1] >> 24;                                                           \
            w[13] = link[7] << 8 | 0x80, w[14] = 0, w[15] = 8 * (CS_LMS_LINK_AT + 32);                                 \
            CS_EACH(i, 8)                                                                                              \
                v[i] = start[i];                                                                                       \
            CS_EACH(t, 11)                                                                                             \
                step(v, cs_sha256_constants[5 + t] + w[5 + t]);                                                        \
            CS_UNROLL_BY(passes_unrolled)                                                                              \
            for (const uint32_t *k = cs_sha256_constants + 16; k != cs_sha256_constants + 64; k += 16) {               \
                CS_EACH(t, 16)                                                                                         \
                    step(v, k[t] + expand(w, t));                                                                      \
            }                                                                                                          \
            CS_EACH(i, 8)                                                                                              \
                link[i] = cs_sha256_initial_state[i] + v[i];                                                           \
        } while (++first != end);                                                                                      \
        cs_write_be32(block + CS_LMS_LINK_AT, link, 32);                                                               \
    }

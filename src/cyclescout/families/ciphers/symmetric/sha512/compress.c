/* A word has a lane for each message: a vector register where the core has one, else interleaved instructions. */
#include "symmetric/sha512/sha512.h"

#define TURN CS_LANES_ROTR64

/*
 * The schedule is expanded apart from the rounds, sixteen words at a time: a 32-bit core has registers for neither,
 * let alone for both. Eight rounds bring the variables back to their names.
 */
#define COMPRESSION(name, unrolling, lanes)                                                                            \
    CS_ROUTINE void name(void *states, const uint8_t *input, size_t stride, size_t bytes)                              \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, bytes / 128);                                                                                 \
        typedef CS_LANES_OF(uint64_t, lanes) word;                                                                     \
        uint64_t(*state)[8] = states;                                                                                  \
        word v[8], w[16];                                                                                              \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + bytes; input != end; input += 128) {                                         \
            CS_UNROLL_BY(8)                                                                                            \
            for (unsigned j = 0; j < 8; j++) {                                                                         \
                word loaded = {0};                                                                                     \
                CS_EACH(i, lanes) loaded[i] = state[i][j];                                                             \
                v[j] = loaded;                                                                                         \
            }                                                                                                          \
            CS_ROLLED                                                                                                  \
            for (unsigned t = 0; t < 16; t++) {                                                                        \
                word loaded = {0};                                                                                     \
                CS_EACH(i, lanes) loaded[i] = cs_load_be64(input + i * stride + 8 * t);                                \
                w[t] = loaded;                                                                                         \
            }                                                                                                          \
            CS_ROLLED_ENDLESS                                                                                          \
            for (const uint64_t *k = cs_sha512_constants;;) {                                                          \
                CS_STEPS(unrolling, t, {                                                                               \
                    const word a = v[0], b = v[1], c = v[2], e = v[4], f = v[5], g = v[6];                             \
                    word first = v[7] + k[t] + w[t] + (g ^ (e & (f ^ g))) + (TURN(e, 14) ^ TURN(e, 18) ^ TURN(e, 41)); \
                    word second = (b ^ ((a ^ b) & (b ^ c))) + (TURN(a, 28) ^ TURN(a, 34) ^ TURN(a, 39));               \
                    v[7] = g, v[6] = f, v[5] = e, v[4] = v[3] + first;                                                 \
                    v[3] = c, v[2] = b, v[1] = a, v[0] = first + second;                                               \
                })                                                                                                     \
                if ((k += 16) == cs_sha512_constants + 80)                                                             \
                    break;                                                                                             \
                CS_STEPS(unrolling, t, {                                                                               \
                    const word x = w[(t + 1) % 16], y = w[(t + 14) % 16];                                              \
                    w[t] += w[(t + 9) % 16] + (TURN(x, 1) ^ TURN(x, 8) ^ x >> 7) +                                     \
                            (TURN(y, 19) ^ TURN(y, 61) ^ y >> 6);                                                      \
                })                                                                                                     \
            }                                                                                                          \
            CS_UNROLL_BY(8)                                                                                            \
            for (unsigned j = 0; j < 8; j++)                                                                           \
                CS_EACH(i, lanes) state[i][j] += v[j][i];                                                              \
        }                                                                                                              \
    }

COMPRESSION(cs_sha512_by_1_of_1, 1, 1)
COMPRESSION(cs_sha512_by_8_of_1, 8, 1)
COMPRESSION(cs_sha512_by_1_of_2, 1, 2)
COMPRESSION(cs_sha512_by_8_of_2, 8, 2)

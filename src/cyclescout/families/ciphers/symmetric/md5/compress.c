/* A word has a lane for each message: a vector register where the core has one, else interleaved instructions. */
#include "symmetric/md5/md5.h"
#include "symmetric/md5/sines.h"

const uint32_t cs_md5_initial_state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};

static const uint8_t md5_turns[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

#define ROUND(unrolling, round, mixed, word_index)                                                                     \
    CS_STEPS(unrolling, t, {                                                                                           \
        const word sum = a + w[(word_index) % 16] + md5_sines[round][t] + (mixed);                                     \
        const unsigned turn = md5_turns[round][t % 4];                                                                 \
        a = d, d = c, c = b;                                                                                           \
        b += CS_LANES_ROTL32(sum, turn);                                                                               \
    })

#define COMPRESSION(name, unrolling, lanes)                                                                            \
    CS_ROUTINE void name(void *states, const uint8_t *input, size_t stride, size_t bytes)                              \
    {                                                                                                                  \
        CS_TRACE((), (blocks));                                                                                        \
        CS_COUNT(blocks, bytes / 64);                                                                                  \
        typedef CS_LANES_OF(uint32_t, lanes) word;                                                                     \
        uint32_t(*state)[4] = states;                                                                                  \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + bytes; input != end; input += 64) {                                          \
            word a = {0}, b = {0}, c = {0}, d = {0}, w[16];                                                            \
            CS_EACH(i, lanes) a[i] = state[i][0], b[i] = state[i][1], c[i] = state[i][2], d[i] = state[i][3];          \
            CS_STEPS(unrolling, t, {                                                                                   \
                word loaded = {0};                                                                                     \
                CS_EACH(i, lanes) loaded[i] = cs_load_le32(input + i * stride + 4 * t);                                \
                w[t] = loaded;                                                                                         \
            })                                                                                                         \
            ROUND(unrolling, 0, d ^ (b & (c ^ d)), t)                                                                  \
            ROUND(unrolling, 1, c ^ (d & (b ^ c)), 5 * t + 1)                                                          \
            ROUND(unrolling, 2, b ^ c ^ d, 3 * t + 5)                                                                  \
            ROUND(unrolling, 3, c ^ (b | ~d), 7 * t)                                                                   \
            CS_EACH(i, lanes) state[i][0] += a[i], state[i][1] += b[i], state[i][2] += c[i], state[i][3] += d[i];      \
        }                                                                                                              \
    }

COMPRESSION(cs_md5_by_1_of_1, 1, 1)
COMPRESSION(cs_md5_by_64_of_1, 16, 1)
COMPRESSION(cs_md5_by_64_of_2, 16, 2)
COMPRESSION(cs_md5_by_64_of_4, 16, 4)

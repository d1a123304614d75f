#include "symmetric/chacha20/chacha20.h"

#define EACH_WORD(i) CS_UNROLL_BY(16) for (unsigned i = 0; i < 16; i++)

CS_ROUTINE void cs_chacha20_set_key(void *context, const uint8_t *key, size_t key_bytes, const uint8_t *iv)
{
    CS_TRACE((), ());
    cs_chacha20 *chacha = context;
    (void)key_bytes;
    CS_ROLLED
    for (unsigned i = 0; i < 8; i++)
        chacha->key[i] = cs_load_le32(key + 4 * i);
    cs_chacha20_seek(chacha, iv, 0);
}

CS_INLINE uint32_t first_state(const cs_chacha20 *chacha, unsigned i)
{
    if (i < 4)
        return cs_load_le32((const uint8_t *)"expand 32-byte k" + 4 * i);
    return i < 12 ? chacha->key[i - 4] : i == 12 ? chacha->counter : chacha->nonce[i - 13];
}

/* `slant` is 0 for the columns and 1 for the diagonals. */
CS_INLINE void one_round(uint32_t x[16], unsigned slant)
{
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++) {
        uint32_t *a = &x[i], *b = &x[4 + (i + slant) % 4], *c = &x[8 + (i + 2 * slant) % 4];
        uint32_t *d = &x[12 + (i + 3 * slant) % 4];
        *d = cs_rotl32(*d ^ (*a += *b), 16);
        *b = cs_rotl32(*b ^ (*c += *d), 12);
        *d = cs_rotl32(*d ^ (*a += *b), 8);
        *b = cs_rotl32(*b ^ (*c += *d), 7);
    }
}

/* Only a short last block has its key stream written to memory. */
#define VARIANT(name, unrolling)                                                                                       \
    CS_ROUTINE void name(void *context, uint8_t *output, const uint8_t *input, size_t bytes)                           \
    {                                                                                                                  \
        CS_TRACE((), (blocks, short_blocks));                                                                          \
        cs_chacha20 *chacha = context;                                                                                 \
        uint32_t x[16], spare[16];                                                                                     \
        CS_ROLLED_ENDLESS                                                                                              \
        for (;; bytes -= 64, input += 64, output += 64) {                                                              \
            CS_COUNT(blocks, 1);                                                                                       \
            EACH_WORD(i) x[i] = first_state(chacha, i);                                                                \
            CS_UNROLL_BY(unrolling)                                                                                    \
            for (unsigned pair = 0; pair < 10; pair++)                                                                 \
                one_round(x, 0), one_round(x, 1);                                                                      \
            if (bytes < 64) {                                                                                          \
                CS_COUNT(short_blocks, 1);                                                                             \
                EACH_WORD(i) cs_put_word(spare, i, x[i] + first_state(chacha, i));                                     \
                cs_xor(output, input, (const uint8_t *)spare, bytes);                                                  \
            } else {                                                                                                   \
                EACH_WORD(i) cs_put_word(output, i, cs_get_word(input, i) ^ (x[i] + first_state(chacha, i)));          \
            }                                                                                                          \
            chacha->counter++;                                                                                         \
            if (bytes <= 64)                                                                                           \
                return;                                                                                                \
        }                                                                                                              \
    }

VARIANT(cs_chacha20_by_2, 1)
VARIANT(cs_chacha20_by_20, 10)

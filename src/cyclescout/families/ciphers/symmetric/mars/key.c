#include "symmetric/mars/mars.h"

/* The bits from 2 up that lie inside a run of ten or more equal ones, and not at its ends. */
CS_INLINE uint32_t inside_long_runs(uint32_t word)
{
    uint32_t marks = ~(word ^ word >> 1) & 0x7fffffff;
    /* Keep the lowest bit of every ten equal ones, then spread it over the eight between the ends. */
    marks &= marks >> 1 & marks >> 2;
    marks &= marks >> 3 & marks >> 6;
    marks = marks << 1 | marks << 2;
    marks |= marks << 2;
    return (marks | marks << 4) & ~3u;
}

CS_ROUTINE void cs_mars_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    uint32_t *const keys = context, t[15];
    CS_EACH(i, 15) t[i] = 0;
    CS_ROLLED
    for (size_t i = 0; i < key_bytes / 4; i++)
        t[i] = cs_load_le32(key + 4 * i);
    t[key_bytes / 4] = (uint32_t)key_bytes / 4;

    /* The inner loops are written out, since indices modulo 15 would cost more than their work. */
    CS_ROLLED
    for (unsigned quarter = 0; quarter < 4; quarter++) {
        CS_EACH(i, 15) t[i] ^= cs_rotl32(t[(i + 8) % 15] ^ t[(i + 13) % 15], 3) ^ (4 * i + quarter);
        CS_ROLLED
        for (unsigned stirring = 0; stirring < 4; stirring++) {
            uint32_t last = t[14];
            CS_EACH(i, 15) last = t[i] = cs_rotl32(t[i] + cs_mars_sbox[last % 512], 9);
        }
        CS_EACH(i, 10) keys[10 * quarter + i] = t[4 * i % 15];
    }
    CS_ROLLED
    for (unsigned i = 5; i < 37; i += 2) {
        const uint32_t factor = keys[i] | 3;
        keys[i] = factor ^ (cs_rotl32(cs_mars_sbox[265 + keys[i] % 4], keys[i - 1]) & inside_long_runs(factor));
    }
}

/* GHASH by the comb method: the same few bits of all four words are taken between two shifts of the product. */
#include "symmetric/gcm/gcm.h"

/* One bit at a time, a mask chooses the key or zero, and nothing is looked up. */
CS_INLINE void comb(cs_ghash *ghash, unsigned bits)
{
    uint32_t product[8];
    CS_EACH(i, 4) product[i] = product[4 + i] = 0;
    CS_ROLLED_ENDLESS
    for (unsigned shift = 0;;) {
        CS_EACH(i, 4) {
            const uint32_t digit = ghash->sum[i] >> shift & ((1u << bits) - 1);
            const uint32_t *multiple = ghash->multiples[bits == 1 ? 0 : digit];
            const uint32_t mask = bits == 1 ? cs_opaque(-digit) : UINT32_MAX;
            CS_EACH(j, 4) product[i + j] ^= multiple[j] & mask;
        }
        if ((shift += bits) == 32)
            break;
        CS_UNROLL_BY(7)
        for (unsigned i = 7; i; i--)
            product[i] = product[i] >> bits | product[i - 1] << (32 - bits);
        product[0] >>= bits;
    }
    cs_ghash_reduce(ghash->sum, product);
}

CS_GHASH_ABSORBER(cs_ghash_bitwise, comb(ghash, 1))
CS_GHASH_ABSORBER(cs_ghash_table4, comb(ghash, 4))
CS_GHASH_ABSORBER(cs_ghash_table8, comb(ghash, 8))

/* The highest bit of an index is its constant term. */
CS_HELPER void fill_table(cs_ghash *ghash, const uint8_t *key, size_t entries)
{
    uint32_t(*table)[4] = ghash->multiples, power[4];
    CS_EACH(i, 4) table[0][i] = 0, power[i] = cs_load_be32(key + 4 * i);
    CS_ROLLED
    for (size_t bit = entries / 2; bit; bit /= 2) {
        CS_ROLLED
        for (size_t known = 0; known < entries; known += 2 * bit)
            CS_EACH(i, 4) table[known + bit][i] = table[known][i] ^ power[i];
        const uint32_t overflow = 0xe1000000 & cs_opaque(-(power[3] & 1));
        CS_EACH(i, 4) power[3 - i] = power[3 - i] >> 1 ^ (i < 3 ? power[2 - i] << 31 : overflow);
    }
}

CS_ROUTINE void cs_ghash_table4_key(void *context, const uint8_t *key)
{
    CS_TRACE((), ());
    fill_table(context, key, 16);
}

CS_ROUTINE void cs_ghash_table8_key(void *context, const uint8_t *key)
{
    CS_TRACE((), ());
    fill_table(context, key, 256);
}

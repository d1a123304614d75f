#include "symmetric/poly1305/poly1305.h"

CS_ROUTINE void cs_poly1305_set_key(void *context, const uint8_t *key)
{
    CS_TRACE((), ());
    cs_poly1305 *poly = context;
    CS_EACH(i, 5) poly->sum[i] = 0;
    CS_EACH(i, 4) poly->r[i] = cs_load_le32(key + 4 * i) & (i ? 0x0ffffffc : 0x0fffffff);
}

/* 16 long products a block, and 4 short ones. The clamped r leaves room to add four of them. */
CS_ROUTINE void cs_poly1305_limbs32(void *context, const uint8_t *input, size_t count)
{
    CS_TRACE((), (blocks));
    CS_COUNT(blocks, count);
    cs_poly1305 *poly = context;
    uint32_t *h = poly->sum, wrapped[4];
    const uint32_t *r = poly->r;
    /* 2^128 r[i] is 5/4 r[i] modulo the prime, and r[1] to r[3] divide by 4. */
    CS_EACH(i, 4) wrapped[i] = r[i] + (r[i] >> 2);
    CS_ROLLED
    for (const uint8_t *end = input + 16 * count; input != end; input += 16) {
        uint32_t a[5], low[4];
        uint64_t carry = 0;
        CS_EACH(i, 4) a[i] = (uint32_t)(carry = (carry >> 32) + h[i] + cs_get_word(input, i));
        a[4] = h[4] + (uint32_t)(carry >> 32) + 1;

        carry = 0;
        CS_EACH(column, 4) {
            /* The top limb is below 8, so its products fit a word. */
            carry = (carry >> 32) + (column ? a[4] * wrapped[column] : 0);
            CS_EACH(i, 4) carry += (uint64_t)a[i] * (i <= column ? r[column - i] : wrapped[4 + column - i]);
            low[column] = (uint32_t)carry;
        }
        const uint32_t top = (uint32_t)(carry >> 32) + a[4] * r[0];
        carry = (uint64_t)((top >> 2) + (top & ~3u)) << 32;
        CS_EACH(i, 4) h[i] = (uint32_t)(carry = (carry >> 32) + low[i]);
        h[4] = (top & 3) + (uint32_t)(carry >> 32);
    }
}

enum { LIMB_MASK = (1 << 26) - 1 };

/* The last limb takes all that is left. */
CS_INLINE void split(uint32_t limbs[5], const uint32_t words[4], uint32_t top)
{
    limbs[0] = words[0] & LIMB_MASK;
    CS_EACH(i, 3) limbs[i + 1] = (words[i] >> (26 - 6 * i) | words[i + 1] << (6 + 6 * i)) & LIMB_MASK;
    limbs[4] = words[3] >> 8 | top << 24;
}

/* 25 long products a block, and no carry between the words of a sum. */
CS_ROUTINE void cs_poly1305_limbs26(void *context, const uint8_t *input, size_t count)
{
    CS_TRACE((), (blocks));
    CS_COUNT(blocks, count);
    cs_poly1305 *poly = context;
    uint32_t h[5], r[5], wrapped[5];
    split(h, poly->sum, poly->sum[4]);
    split(r, poly->r, 0);
    CS_EACH(i, 5) wrapped[i] = 5 * r[i];
    CS_ROLLED
    for (const uint8_t *end = input + 16 * count; input != end; input += 16) {
        uint32_t block[4], a[5], carry = 0;
        CS_EACH(i, 4) block[i] = cs_get_word(input, i);
        split(a, block, 1);
        CS_EACH(i, 5) a[i] += h[i];
        CS_EACH(column, 5) {
            uint64_t sum = carry;
            CS_EACH(i, 5) sum += (uint64_t)a[i] * (i <= column ? r[column - i] : wrapped[5 + column - i]);
            h[column] = (uint32_t)sum & LIMB_MASK;
            carry = (uint32_t)(sum >> 26);
        }
        /* The last column has no wrapped term, so its carry is below 2^29.4 and five times that fits. */
        h[0] += 5 * carry;
        h[1] += h[0] >> 26;
        h[0] &= LIMB_MASK;
    }
    uint64_t joined = (uint64_t)h[0] << 32;
    CS_EACH(i, 4) poly->sum[i] = (uint32_t)(joined = (joined >> 32) + ((uint64_t)h[i + 1] << (26 - 6 * i)));
    poly->sum[4] = (uint32_t)(joined >> 32);
}

CS_ROUTINE void cs_poly1305_finish(const cs_poly1305 *poly, uint8_t *tag, const uint8_t *pad)
{
    CS_TRACE((), ());
    /* If the sum plus 5 reaches 2^130, the prime must go: in the low 128 bits, that is adding 5. */
    uint64_t carry = UINT64_C(5) << 32;
    CS_EACH(i, 4) carry = (carry >> 32) + poly->sum[i];
    carry = (uint64_t)(5 & cs_opaque(-((poly->sum[4] + (uint32_t)(carry >> 32)) >> 2))) << 32;
    CS_EACH(i, 4) cs_store_le32(tag + 4 * i, (uint32_t)(carry = (carry >> 32) + poly->sum[i] + cs_get_word(pad, i)));
}

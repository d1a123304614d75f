/* Modulo 2^255 - 19, where any number of eight words is an element. */
#include "field/words.h"

/* r = (a mod 2^255) + x. Returns bit 255 of that. */
FIELD_PASS uint32_t add_word(uint32_t *r, const uint32_t *a, uint32_t x)
{
    FIELD_LOOP (size_t i = 0; i < 7; i++) {
        uint64_t sum = (uint64_t)a[i] + x;
        r[i] = (uint32_t)sum;
        x = (uint32_t)(sum >> 32);
    }
    r[7] = (a[7] & 0x7fffffff) + x;
    return r[7] >> 31;
}

/* r = a + top 2^256, for a top below 2^26. */
CS_INLINE void fold(uint32_t *r, const uint32_t *a, uint32_t top)
{
    add_word(r, a, 19 * (2 * top + (a[7] >> 31)));
}

CS_INLINE void fold_product(uint32_t *r, uint32_t *t)
{
    fold(r, t, field_row(t, t + 8, 38, 8));
}

CS_INLINE void fold_multiply(uint32_t *r, const uint32_t *a, const uint32_t *b)
{
    uint32_t t[16];
    field_product(t, a, b, 8);
    fold_product(r, t);
}

CS_INLINE void fold_add(uint32_t *r, const uint32_t *a, const uint32_t *b)
{
    uint32_t t[8];
    fold(r, t, field_chain(t, a, b, ~0u, 0, 8));
}

/* Adds four times the prime, which is 2^257 - 76, so as to stay above zero. */
CS_INLINE void fold_subtract(uint32_t *r, const uint32_t *a, const uint32_t *b)
{
    uint32_t t[8];
    int64_t sum = -76;
    FIELD_LOOP (size_t i = 0; i < 8; i++) {
        sum += (int64_t)a[i] - b[i];
        t[i] = (uint32_t)sum;
        sum >>= 32;
    }
    fold(r, t, (uint32_t)(sum + 2));
}

CS_INLINE void fold_add_a24(uint32_t *r, const uint32_t *a, const uint32_t *b)
{
    uint32_t t[8];
    FIELD_LOOP (size_t i = 0; i < 8; i++)
        t[i] = field_opaque(b[i]);
    fold(r, t, field_row(t, a, 121665, 8));
}

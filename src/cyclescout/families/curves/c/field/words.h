/*
 * Loops over plain numbers, for the portable variants.
 *
 * Define FIELD_UNROLLED where the lengths are constants, and FIELD_HALVES to multiply nothing longer than 16 bits.
 * Signed shifts to the right are taken to be arithmetic, as they are in GCC and clang.
 */
#ifndef CS_FIELD_WORDS_H
#define CS_FIELD_WORDS_H

#include "field/field.h"

#ifndef __GNUC__
#define FIELD_LOOP for
#define FIELD_PASS static
#elif defined(FIELD_UNROLLED)
#define FIELD_LOOP _Pragma("GCC unroll 28") for
#define FIELD_PASS CS_INLINE
#else
#define FIELD_LOOP _Pragma("GCC unroll 1") for
#define FIELD_PASS static __attribute__((noinline, unused))
#endif

/* x y + t + *carry, whose upper word becomes the carry. */
CS_INLINE uint32_t field_step(uint32_t x, uint32_t y, uint32_t t, uint32_t *carry)
{
#ifdef FIELD_HALVES
    /* A product of two halves has room for two more halves. */
    uint32_t x0 = x & 0xffff, x1 = x >> 16, y0 = y & 0xffff, y1 = y >> 16;
    uint32_t low = x0 * y0 + (t & 0xffff) + (*carry & 0xffff);
    uint32_t left = x1 * y0 + (t >> 16) + (low >> 16);
    uint32_t right = x0 * y1 + (*carry >> 16) + (left & 0xffff);
    *carry = x1 * y1 + (left >> 16) + (right >> 16);
    return right << 16 | (low & 0xffff);
#else
    uint64_t sum = (uint64_t)x * y + t + *carry;
    *carry = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
#endif
}

/* t += a x. Returns the word above. */
FIELD_PASS uint32_t field_row(uint32_t *t, const uint32_t *a, uint32_t x, size_t n)
{
    uint32_t carry = 0;
    FIELD_LOOP (size_t i = 0; i < n; i++)
        t[i] = field_step(a[i], x, t[i], &carry);
    return carry;
}

/* r = a + (b & keep), or a - (b & keep) if `negate` is all ones. Returns the carry, which is 0 after a borrow. */
FIELD_PASS uint32_t field_chain(uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t keep, uint32_t negate,
                                size_t n)
{
    uint32_t carry = negate & 1;
    FIELD_LOOP (size_t i = 0; i < n; i++) {
        uint64_t sum = (uint64_t)a[i] + ((b[i] & keep) ^ negate) + carry;
        r[i] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

/* t = a b, in 2 n words. */
CS_INLINE void field_product(uint32_t *t, const uint32_t *a, const uint32_t *b, size_t n)
{
    FIELD_LOOP (size_t i = 0; i < n; i++)
        t[i] = field_opaque(0);
    for (size_t i = 0; i < n; i++)
        t[i + n] = field_row(t + i, a, b[i], n);
}

/* r = (top, a) mod m, for a value below 2 m. */
CS_INLINE void field_reduce_once(uint32_t *r, const uint32_t *a, uint32_t top, const uint32_t *m, size_t n)
{
    uint32_t fits = top | field_chain(r, a, m, ~0u, ~0u, n);
    field_chain(r, r, m, ~field_mask(fits), 0, n);
}

CS_INLINE void field_add(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m, size_t n)
{
    field_reduce_once(r, r, field_chain(r, a, b, ~0u, 0, n), m, n);
}

CS_INLINE void field_subtract(uint32_t *r, const uint32_t *a, const uint32_t *b, const uint32_t *m, size_t n)
{
    field_chain(r, r, m, ~field_mask(field_chain(r, a, b, ~0u, ~0u, n)), 0, n);
}

CS_INLINE void field_halve(uint32_t *r, const uint32_t *a, const uint32_t *m, size_t n)
{
    uint32_t above = field_chain(r, a, m, field_mask(a[0] & 1), 0, n);
    FIELD_LOOP (size_t i = 1; i <= n; i++) {
        uint32_t word = r[n - i];
        r[n - i] = above << 31 | word >> 1;
        above = word;
    }
}

/* r = a b / 2^(32 n) mod m, if a b < 2^(32 n) m. */
CS_INLINE void field_montgomery(uint32_t *r, const uint32_t *a, const uint32_t *b, const cs_field *f, size_t n)
{
    uint32_t t[2 * CS_FIELD_MAX_N], top = 0;
    FIELD_LOOP (size_t i = 0; i < n; i++)
        t[i] = field_opaque(0);
    FIELD_LOOP (size_t i = 0; i < n; i++) {
        uint64_t sum = (uint64_t)top + field_row(t + i, a, b[i], n);
        sum += field_row(t + i, f->modulus, t[i] * (uint32_t)f->inverse, n);
        t[i + n] = (uint32_t)sum;
        top = (uint32_t)(sum >> 32);
    }
    field_reduce_once(r, t + n, top, f->modulus, n);
}

CS_INLINE void field_select(uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t mask, size_t words)
{
    mask = field_opaque(mask);
    FIELD_LOOP (size_t i = 0; i < words; i++)
        r[i] = b[i] ^ ((a[i] ^ b[i]) & mask);
}

/* The head of a cs_field_op that need not name all its arguments. */
#ifdef __GNUC__
#define FIELD_UNUSED __attribute__((unused))
#else
#define FIELD_UNUSED
#endif
#define FIELD_OP(name)                                                                                                 \
    void name(FIELD_UNUSED uint32_t *r, FIELD_UNUSED const uint32_t *a, FIELD_UNUSED const uint32_t *b,                \
              FIELD_UNUSED const cs_field *f)

#endif

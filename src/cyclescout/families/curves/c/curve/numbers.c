#include "curve/curve.h"

CS_ROUTINE void cs_curve_copy(uint32_t *r, const uint32_t *a, size_t words)
{
    CS_TRACE((), (copied));
    CS_COUNT(copied, words);
    size_t i = 0;
    CURVE_LOOP (r[0] = a[0]; ++i != words;)
        r[i] = a[i];
}

CURVE_COLD bool cs_curve_is_zero(const uint32_t *a, size_t words)
{
    CS_TRACE((), (read));
    CS_COUNT(read, words);
    uint32_t any = 0;
    CURVE_LOOP (; words; words--)
        any |= *a++;
    return field_opaque(~any & field_opaque(any - 1)) >> 31;
}

/* a - b - *borrow. A compiler that sees a 64-bit difference of which only the sign is used may branch on it. */
CS_INLINE uint32_t subtract_word(uint32_t a, uint32_t b, uint32_t *borrow)
{
    const uint32_t difference = field_opaque(a - b - *borrow);
    *borrow = field_opaque((difference ^ ((a ^ b) & (b ^ difference))) >> 31);
    return difference;
}

CURVE_COLD bool cs_curve_is_below(const uint32_t *a, const uint32_t *b, size_t n)
{
    CS_TRACE((), ());
    uint32_t borrow = 0;
    CURVE_LOOP (; n; n--)
        subtract_word(*a++, *b++, &borrow);
    return borrow & 1;
}

CURVE_COLD uint32_t cs_curve_subtract_if(uint32_t *x, const uint32_t *a, uint32_t mask, size_t n)
{
    CS_TRACE((), ());
    uint32_t borrow = 0;
    CURVE_LOOP (; n; n--, x++)
        *x = subtract_word(*x, *a++ & mask, &borrow);
    return 0 - borrow;
}

CURVE_COLD void cs_curve_power(uint32_t *x, const cs_field *f, const void *plan, uint32_t *scratch)
{
    CS_TRACE((), (steps));
    const size_t w = f->words;
    FIELD_UNARY(enter, x, x, f);
    size_t kept = 0;
    CURVE_LOOP (const uint8_t *step = plan; *step; step += 2) {
        CS_COUNT(steps, 1);
        cs_curve_copy(scratch + kept * w, x, w);
        f->square_times(x, x, step[0], f);
        FIELD_BINARY(multiply, x, x, scratch + (step[1] & 15) * w, f);
        kept = step[1] >> 4;
    }
}

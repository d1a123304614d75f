/* Product scanning (Comba): each limb of the result is summed in registers and stored once. */
#include "ring/ring.h"

typedef struct {
    cs_limb low, middle, high;
} column;

CS_INLINE void add_term(column *sum, cs_limb x, cs_limb y)
{
    cs_double_limb term = cs_multiply_add(x, y, sum->low, 0), upper = (cs_double_limb)sum->middle + cs_high(term);
    *sum = (column){(cs_limb)term, (cs_limb)upper, sum->high + cs_high(upper)};
}

/* Adds a[0] b[0] + a[1] b[-1] + ..., of `terms` terms. */
CS_INLINE void add_terms(column *sum, const cs_limb *a, const cs_limb *b, size_t terms)
{
    size_t i = 0;
    CS_ROLLED
    for (; i < terms % CS_BLOCK; i++)
        add_term(sum, a[i], *(b - i));
    CS_ROLLED
    for (; i < terms; i += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t k = 0; k < CS_BLOCK; k++)
            add_term(sum, a[i + k], *(b - i - k));
    }
}

CS_INLINE cs_limb next_column(column *sum)
{
    cs_limb low = sum->low;
    *sum = (column){sum->middle, sum->high, 0};
    return low;
}

CS_ROUTINE void cs_scanning_product(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n)
{
    CS_TRACE((n), (terms, short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, b, n);
    CS_COUNT(terms, n * n);
    column sum = {0, 0, 0};
    CS_ROLLED
    for (size_t k = 0; k < 2 * n - 1; k++) {
        size_t last = k < n ? k : n - 1, first = k - last;
        add_terms(&sum, a + first, b + last, last - first + 1);
        t[k] = next_column(&sum);
    }
    t[2 * n - 1] = sum.low;
}

CS_ROUTINE void cs_scanning_square(cs_limb *t, const cs_limb *a, size_t n)
{
    CS_TRACE((n), (terms, odd_blocks, short_factors, short_pairs));
    CS_COUNT_SHORT_SQUARE(a, n);
    CS_COUNT(terms, n * n / 2);
    CS_COUNT(odd_blocks, n / CS_BLOCK % 2);
    column sum = {0, 0, 0};
    CS_ROLLED
    for (size_t k = 0; k < 2 * n - 1; k++) {
        size_t last = k < n ? k : n - 1, first = k - last;
        column once = {0, 0, 0};
        add_terms(&once, a + first, a + last, (last - first + 1) / 2);
        cs_limb carry = 0;
        sum.low = cs_add_carrying(sum.low, once.low << 1, &carry);
        sum.middle = cs_add_carrying(sum.middle, once.middle << 1 | once.low >> (CS_LIMB_BITS - 1), &carry);
        sum.high = carry + (once.high << 1 | once.middle >> (CS_LIMB_BITS - 1));
        if (k % 2 == 0)
            add_term(&sum, a[k / 2], a[k / 2]);
        t[k] = next_column(&sum);
    }
    t[2 * n - 1] = sum.low;
}

CS_ROUTINE void cs_ring_scanning(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n, const cs_ring_method *method,
                                 cs_limb *scratch)
{
    CS_TRACE((), (squarings));
    CS_COUNT(squarings, a == b);
    (void)method;
    (void)scratch;
    if (a == b)
        cs_scanning_square(t, a, n);
    else
        cs_scanning_product(t, a, b, n);
}

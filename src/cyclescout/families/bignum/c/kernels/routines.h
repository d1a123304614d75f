/*
 * A kernel's four routines, named by CS_KERNEL. kernel.h has their contracts.
 * A step may bring a routine's body of its own, as cs_own_*, with the same contract.
 */
#include "kernels/pass.h"

enum { CS_PASS_LIMBS = CS_ROWS * CS_WORD_LIMBS };

cs_add_product CS_KERNEL(add_product);
cs_square CS_KERNEL(square);
cs_reduce CS_KERNEL(reduce);
cs_interleave CS_KERNEL(interleave);

/* Into variables that no store can alias, so that they stay in registers. */
CS_INLINE void cs_begin_rows(cs_pending *pending, cs_word *x, const cs_word *from)
{
    CS_UNROLL_ALL
    for (size_t k = 0; k < CS_ROWS; k++) {
        pending[k] = 0;
        x[k] = from[k];
    }
}

CS_INLINE void cs_end_rows(cs_pending *pending, cs_word *t)
{
    CS_UNROLL_ALL
    for (size_t k = 0; k < CS_ROWS; k++)
        t[k] = cs_drain(pending);
}

CS_INLINE void cs_product_rows(cs_word *t, const cs_word *a, size_t n, const cs_word *multipliers)
{
    cs_pending pending[CS_ROWS];
    cs_word x[CS_ROWS];
    cs_begin_rows(pending, x, multipliers);
    cs_pass(pending, t, 0, a, n, x);
    cs_end_rows(pending, t + n);
}

/* Adds the multiple of m that clears t's first CS_ROWS digits, and `carry` at t[n]. Returns the carry after that. */
CS_INLINE cs_word cs_reduction_rows(cs_word *t, size_t drop, const cs_word *m, size_t n, cs_word inverse, cs_word carry)
{
    cs_pending pending[CS_ROWS];
    cs_word q[CS_ROWS], low[CS_ROWS];
    cs_begin_rows(pending, low, m);
    if (CS_ROWS == 1) {
        q[0] = cs_digit(t[0] * inverse);
        cs_pass(pending, t, drop, m, n, q);
    } else {
        /* Each digit of q depends on those before it, so at first m's low digits are the rows. */
        CS_UNROLL_ALL
        for (size_t k = 0; k < CS_ROWS; k++) {
            q[k] = cs_digit((t[k] + (cs_word)pending[0]) * inverse);
            cs_column(pending, t[k], q[k], low, CS_ROWS);
        }
        cs_uneven_pass(pending, t + CS_ROWS, drop, m + CS_ROWS, n - CS_ROWS, q);
    }
    t += n;
    CS_UNROLL_ALL
    for (size_t k = 0; k < CS_ROWS; k++)
        (t - drop)[k] = cs_small_step(t[k], &carry, cs_drain(pending), 1);
    return carry;
}

CS_ROUTINE void CS_KERNEL(add_product)(cs_limb *t, const cs_limb *a, size_t n, const cs_limb *x, size_t rows)
{
    CS_TRACE((n, rows), (short_factors, short_pairs));
    CS_COUNT_SHORT(a, n, x, rows);
#ifdef CS_OWN_ADD_PRODUCT
    cs_own_add_product(t, a, n, x, rows);
#else
    const cs_limb *end = x + rows;
    CS_ROLLED
    do {
        cs_product_rows((cs_word *)t, (const cs_word *)a, n / CS_WORD_LIMBS, (const cs_word *)x);
        t += CS_PASS_LIMBS;
    } while ((x += CS_PASS_LIMBS) != end);
#endif
}

/* t[0, n) is zero, as it is for cs_own_square. */
CS_INLINE void cs_square_rows(cs_word *t, const cs_word *a, size_t n)
{
    const cs_word *end = a + n;

    /* The products above the diagonal. Row k of a pass begins at the digit after its own. */
    cs_word *corner = t;
    CS_ROLLED
    for (const cs_word *own = a; own != end; own += CS_ROWS, corner += 2 * CS_ROWS) {
        size_t left = (size_t)(end - own);
        cs_pending pending[CS_ROWS];
        cs_word x[CS_ROWS];
        cs_begin_rows(pending, x, own);
        CS_UNROLL_ALL
        for (size_t k = 1; k < CS_ROWS; k++)
            corner[k] = cs_column(pending, corner[k], x[k], x, k);
        cs_uneven_pass(pending, corner + CS_ROWS, 0, own + CS_ROWS, left - CS_ROWS, x);
        cs_end_rows(pending, corner + left);
    }

    /* Twice those, and the diagonal. */
    enum { WIDTH = CS_COLUMNS > 1 ? CS_BLOCK : 1 };
    cs_word carry = 0;
    CS_ROLLED
    for (; a != end; a += WIDTH, t += 2 * WIDTH) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < WIDTH; i++) {
            cs_word high = 0, low = cs_step(0, &high, a[i], a[i]);
            t[2 * i] = cs_small_step(low, &carry, t[2 * i], 2);
            t[2 * i + 1] = cs_small_step(high, &carry, t[2 * i + 1], 2);
        }
    }
}

CS_ROUTINE void CS_KERNEL(square)(cs_limb *t, const cs_limb *a, size_t n)
{
    CS_TRACE((n), (columns, short_factors, short_pairs));
    CS_COUNT(columns, n / CS_PASS_LIMBS * (n - CS_PASS_LIMBS) / 2);
    CS_COUNT_SHORT_SQUARE(a, n);
    cs_mp_zero(t, n);
#ifdef CS_OWN_SQUARE
    cs_own_square(t, a, n);
#else
    cs_square_rows((cs_word *)t, (const cs_word *)a, n / CS_WORD_LIMBS);
#endif
}

CS_ROUTINE cs_limb CS_KERNEL(reduce)(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse)
{
    CS_TRACE((n), (columns));
    CS_COUNT(columns, n / CS_PASS_LIMBS * n);
#ifdef CS_OWN_REDUCE
    return cs_own_reduce(t, m, n, inverse);
#else
    const cs_limb *end = t + n;
    const cs_word *words = (const cs_word *)m, word_inverse = cs_word_inverse(words, inverse);
    cs_word carry = 0;
    CS_ROLLED
    do
        carry = cs_reduction_rows((cs_word *)t, 0, words, n / CS_WORD_LIMBS, word_inverse, carry);
    while ((t += CS_PASS_LIMBS) != end);
    return (cs_limb)carry;
#endif
}

CS_ROUTINE cs_limb CS_KERNEL(interleave)(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_limb *m, size_t n,
                                         cs_limb inverse)
{
    CS_TRACE((n), (columns, short_factors, short_pairs));
    CS_COUNT(columns, n / CS_PASS_LIMBS * n);
    CS_COUNT_SHORT(a, n, b, n);
    cs_mp_zero(++t, n);
#ifdef CS_OWN_INTERLEAVE
    return cs_own_interleave(t, a, b, m, n, inverse);
#else
    const cs_limb *end = b + n;
    const cs_word *words = (const cs_word *)m, word_inverse = cs_word_inverse(words, inverse);
    cs_word carry = 0;
    CS_ROLLED
    do {
        cs_product_rows((cs_word *)t, (const cs_word *)a, n / CS_WORD_LIMBS, (const cs_word *)b);
        carry = cs_reduction_rows((cs_word *)t, CS_ROWS, words, n / CS_WORD_LIMBS, word_inverse, carry);
    } while ((b += CS_PASS_LIMBS) != end);
    return (cs_limb)carry;
#endif
}

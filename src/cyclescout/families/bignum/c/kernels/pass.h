/*
 * One pass of CS_ROWS rows, CS_COLUMNS columns to a loop, from the step that was included before.
 *
 * x holds the rows' multipliers, and pending[k] what is still to be added k columns from the current one.
 */

/* What holds a digit, and how many limbs of memory that is. */
#ifndef CS_WORD_LIMBS
#define CS_WORD_LIMBS 1
typedef cs_limb cs_word;

/* -1 / m modulo the word's range, from the same modulo a limb's. */
CS_INLINE cs_word cs_word_inverse(const cs_word *m, cs_limb inverse)
{
    (void)m;
    return inverse;
}
#endif

#ifndef CS_LAZY_COLUMNS
typedef cs_word cs_pending;

CS_INLINE cs_word cs_digit(cs_word x)
{
    return x;
}

/* Adds t and a x to what is pending, and moves on a column. Only the first `rows` rows have begun. */
CS_INLINE cs_word cs_column(cs_pending *pending, cs_word t, cs_word a, const cs_word *x, size_t rows)
{
    cs_word digit = cs_step(t, &pending[0], a, x[0]);
    CS_UNROLL_ALL
    for (size_t k = 1; k < CS_ROWS; k++) {
        if (k < rows)
            pending[k - 1] = cs_step(pending[k - 1], &pending[k], a, x[k]);
    }
    return digit;
}

/* Moves on a column without adding anything. */
CS_INLINE cs_word cs_drain(cs_pending *pending)
{
    cs_word digit = pending[0];
    CS_UNROLL_ALL
    for (size_t k = 1; k < CS_ROWS; k++)
        pending[k - 1] = pending[k];
    return digit;
}
#endif

/* n is a multiple of the width, which is 1 or CS_COLUMNS, and is not 0. */
CS_INLINE void cs_loop(cs_pending *pending, cs_word *t, size_t drop, const cs_word *a, size_t n, const cs_word *x,
                       size_t width)
{
    const cs_word *end = a + n;
    CS_ROLLED
    do {
        CS_UNROLL_ALL
        for (size_t j = 0; j < CS_COLUMNS; j++) {
            if (j < width)
                (t - drop)[j] = cs_column(pending, t[j], a[j], x, CS_ROWS);
        }
        t += width;
        a += width;
    } while (a != end);
}

/* Takes n columns from t and a, and stores each `drop` places lower, which is 0 or CS_ROWS. See cs_loop for n. */
CS_INLINE void cs_pass(cs_pending *pending, cs_word *t, size_t drop, const cs_word *a, size_t n, const cs_word *x)
{
#ifdef CS_OWN_LOOP
    cs_own_loop(pending, t, drop, a, n, x);
#else
    cs_loop(pending, t, drop, a, n, x, CS_COLUMNS);
#endif
}

/* The same for any multiple of CS_ROWS. Only with one row can that be no multiple of CS_COLUMNS. */
CS_INLINE void cs_uneven_pass(cs_pending *pending, cs_word *t, size_t drop, const cs_word *a, size_t n,
                              const cs_word *x)
{
    size_t odd = CS_ROWS == 1 ? n % CS_COLUMNS : 0;
    if (odd)
        cs_loop(pending, t, drop, a, odd, x, 1);
    if (n != odd)
        cs_pass(pending, t + odd, drop, a + odd, n - odd, x);
}

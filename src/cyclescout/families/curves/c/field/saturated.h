/*
 * The unrolled variants of a NIST prime. NAMED(name) names the routines, and `prime` has its N words. `digits` are
 * those of prime + 1 - 2^(32 N) in the base 2^32, each -1, 0 or 1, so that neither reduction multiplies.
 */
#include "field/products.h"

CS_INLINE int64_t times_digit(int64_t x, size_t place)
{
    return digits[place] > 0 ? x : digits[place] < 0 ? -x : 0;
}

/* The prime is -1 modulo 2^32, so each low word of the sum is itself the next word of the quotient. */
FIELD_SHARED void montgomery(uint32_t *r, const uint32_t *t)
{
    uint32_t words[2 * N];
    int64_t sum = 0;
    FIELD_LOOP (size_t k = 0; k < 2 * N; k++) {
        sum += (int64_t)t[k] + (k >= N ? words[k - N] : 0);
        FIELD_LOOP (size_t place = 1; place < N; place++)
            if (k >= place && k - place < N)
                sum += times_digit(words[k - place], place);
        words[k] = (uint32_t)sum;
        sum >>= 32;
    }
    field_reduce_once(r, words + N, (uint32_t)sum, prime, N);
}

/* Replaces x 2^(32 N) by x (2^(32 N) - prime). */
CS_INLINE void fold(int64_t *columns, int64_t x)
{
    columns[0] += x;
    FIELD_LOOP (size_t place = 1; place < N; place++)
        columns[place] -= times_digit(x, place);
}

/* Leaves a word in each column, and returns what is above them. */
CS_INLINE int32_t carry_through(int64_t *columns)
{
    int64_t sum = 0;
    FIELD_LOOP (size_t k = 0; k < N; k++) {
        sum += columns[k];
        columns[k] = (uint32_t)sum;
        sum >>= 32;
    }
    return (int32_t)sum;
}

FIELD_SHARED void solinas(uint32_t *r, const uint32_t *t)
{
    int64_t columns[2 * N];
    uint32_t low[N];
    FIELD_LOOP (size_t k = 0; k < 2 * N; k++)
        columns[k] = t[k];
    FIELD_LOOP (size_t k = 1; k <= N; k++)
        fold(columns + N - k, columns[2 * N - k]);
    fold(columns, carry_through(columns));
    /* The value is now above -prime and below 2 prime. */
    uint32_t top = (uint32_t)carry_through(columns);
    FIELD_LOOP (size_t k = 0; k < N; k++)
        low[k] = (uint32_t)columns[k];
    top += field_chain(low, low, prime, field_mask(top >> 31), 0, N);
    field_reduce_once(r, low, top, prime, N);
}

FIELD_MULTIPLY(NAMED(unrolled_multiply), schoolbook, montgomery)
FIELD_MULTIPLY(NAMED(karatsuba_multiply), karatsuba, montgomery)
FIELD_MULTIPLY(NAMED(solinas_multiply), schoolbook, solinas)
FIELD_SQUARE(NAMED(unrolled_square), montgomery)
FIELD_SQUARE(NAMED(solinas_square), solinas)

CS_ROUTINE FIELD_OP(NAMED(unrolled_add))
{
    CS_TRACE((), ());
    uint32_t t[N];
    field_reduce_once(r, t, field_chain(t, a, b, ~0u, 0, N), prime, N);
}

CS_ROUTINE FIELD_OP(NAMED(unrolled_subtract))
{
    CS_TRACE((), ());
    uint32_t t[N];
    field_chain(r, t, prime, ~field_mask(field_chain(t, a, b, ~0u, ~0u, N)), 0, N);
}

CS_ROUTINE FIELD_OP(NAMED(unrolled_halve))
{
    CS_TRACE((), ());
    field_halve(r, a, prime, N);
}

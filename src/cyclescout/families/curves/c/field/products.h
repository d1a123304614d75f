/* Products of N words, into 2 N, with their rows unrolled. */
#define FIELD_UNROLLED
#include "field/words.h"

#ifdef __GNUC__
#define FIELD_SHARED static __attribute__((noinline))
#else
#define FIELD_SHARED static
#endif

enum { HALF = N / 2 };

FIELD_SHARED void schoolbook(uint32_t *restrict t, const uint32_t *a, const uint32_t *b)
{
    field_product(t, a, b, N);
}

FIELD_SHARED void square(uint32_t *restrict t, const uint32_t *a)
{
    uint32_t cross[2 * N] = {0}, below = 0, carry = 0;
    FIELD_LOOP (size_t i = 0; i < N - 1; i++) {
        uint32_t above = 0;
        FIELD_LOOP (size_t j = 0; j < N; j++)
            if (j > i)
                cross[i + j] = field_step(a[i], a[j], cross[i + j], &above);
        cross[i + N] = above;
    }
    FIELD_LOOP (size_t i = 0; i < N; i++) {
        t[2 * i] = field_step(a[i], a[i], cross[2 * i] << 1 | below >> 31, &carry);
        below = cross[2 * i + 1];
        uint64_t sum = (uint64_t)carry + (below << 1 | cross[2 * i] >> 31);
        t[2 * i + 1] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
}

FIELD_SHARED void half_product(uint32_t *restrict t, const uint32_t *a, const uint32_t *b)
{
    FIELD_LOOP (size_t i = 0; i < HALF; i++)
        t[i] = 0;
    FIELD_LOOP (size_t i = 0; i < HALF; i++)
        t[i + HALF] = field_row(t + i, a, b[i], HALF);
}

/* d = the distance between a's halves. Returns all ones if the upper is the larger. */
CS_INLINE uint32_t distance(uint32_t *d, const uint32_t *a)
{
    const uint32_t zero[HALF] = {0}, negative = ~field_mask(field_chain(d, a, a + HALF, ~0u, ~0u, HALF));
    field_chain(d, zero, d, ~0u, negative, HALF);
    return negative;
}

FIELD_SHARED void karatsuba(uint32_t *restrict t, const uint32_t *a, const uint32_t *b)
{
    uint32_t da[HALF], db[HALF], crossed[N], middle[N];
    const uint32_t subtracts = ~(distance(da, a) ^ distance(db, b));
    half_product(t, a, b);
    half_product(t + N, a + HALF, b + HALF);
    half_product(crossed, da, db);
    uint32_t carry = field_chain(middle, t, t + N, ~0u, 0, N);
    carry += field_chain(middle, middle, crossed, ~0u, subtracts, N) + subtracts;
    carry += field_chain(t + HALF, t + HALF, middle, ~0u, 0, N);
    const uint32_t rest[HALF] = {carry};
    field_chain(t + N + HALF, t + N + HALF, rest, ~0u, 0, HALF);
}

/* A variant's multiplication and squaring, from a product and a reduction. */
#define FIELD_MULTIPLY(name, product, reduce)                                                                          \
    CS_ROUTINE FIELD_OP(name)                                                                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        uint32_t t[2 * N];                                                                                             \
        product(t, a, b);                                                                                              \
        reduce(r, t);                                                                                                  \
    }
#define FIELD_SQUARE(name, reduce)                                                                                     \
    CS_ROUTINE FIELD_OP(name)                                                                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        uint32_t t[2 * N];                                                                                             \
        square(t, a);                                                                                                  \
        reduce(r, t);                                                                                                  \
    }

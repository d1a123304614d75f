#include "arithmetic.h"

#include <string.h>

/* Operands are often read where they lie, among the library's limbs. */
typedef uint64_t __attribute__((aligned(4))) word;
typedef unsigned __int128 double_word;

#define INLINE static inline __attribute__((always_inline))

/* With a constant length the loops unroll, which halves their time. These are the lengths of a 1024-bit key. */
#define WITH_LENGTH(words, function, ...)                                                                              \
    ((words) == 8 ? function##_8(__VA_ARGS__) : (words) == 16 ? function##_16(__VA_ARGS__) : function(__VA_ARGS__, words))
#define FIX_LENGTH(words, type, function, parameters, ...)                                                             \
    __attribute__((noinline)) static type function##_##words parameters { return function(__VA_ARGS__, words); }
#define UNROLL _Pragma("clang loop unroll(full)")

/* The sum of one column of a product. */
typedef struct {
    double_word low;
    word high;
} column;

INLINE void column_add(column *sum, double_word term)
{
    sum->high += __builtin_add_overflow(sum->low, term, &sum->low);
}

INLINE word column_shift(column *sum)
{
    word lowest = (word)sum->low;
    *sum = (column){sum->low >> 64 | (double_word)sum->high << 64, 0};
    return lowest;
}

/* Adds a[i] b[k - i], for i from `first` up to `end`. */
INLINE void column_add_products(column *sum, const word *a, const word *b, size_t k, size_t first, size_t end)
{
    UNROLL
    for (size_t i = first; i < end; i++)
        column_add(sum, (double_word)a[i] * b[k - i]);
}

static void widen(word *words, const uint32_t *limbs, size_t count)
{
    words[(count - 1) / 2] = 0;
    memcpy(words, limbs, count * sizeof *limbs);
}

/* The limbs themselves if they are whole words, or else a copy in `room`. */
INLINE const word *as_words(word *room, const uint32_t *limbs, size_t count)
{
    if (count % 2 == 0)
        return (const word *)limbs;
    widen(room, limbs, count);
    return room;
}

INLINE word add(word *r, const word *a, const word *b, size_t n)
{
    unsigned long long carry = 0;
    for (size_t i = 0; i < n; i++)
        r[i] = __builtin_addcll(a[i], b[i], carry, &carry);
    return carry;
}

INLINE word subtract(word *r, const word *a, const word *b, size_t n)
{
    unsigned long long borrow = 0;
    for (size_t i = 0; i < n; i++)
        r[i] = __builtin_subcll(a[i], b[i], borrow, &borrow);
    return borrow;
}

INLINE column low_columns(word *restrict r, const word *a, const word *b, size_t n)
{
    column sum = {0};
    UNROLL
    for (size_t k = 0; k < n; k++) {
        column_add_products(&sum, a, b, k, 0, k + 1);
        r[k] = column_shift(&sum);
    }
    return sum;
}

INLINE void all_columns(word *restrict t, const word *a, const word *b, size_t n)
{
    column sum = low_columns(t, a, b, n);
    UNROLL
    for (size_t k = n; k < 2 * n; k++) {
        column_add_products(&sum, a, b, k, k - n + 1, n);
        t[k] = column_shift(&sum);
    }
}

/* Each pair of words once, doubled. */
INLINE void square_columns(word *restrict t, const word *a, size_t n)
{
    column sum = {0};
    UNROLL
    for (size_t k = 0; k < 2 * n; k++) {
        column pairs = {0};
        column_add_products(&pairs, a, a, k, k < n ? 0 : k - n + 1, (k + 1) / 2);
        column_add(&sum, pairs.low);
        column_add(&sum, pairs.low);
        sum.high += 2 * pairs.high;
        if (k % 2 == 0)
            column_add(&sum, (double_word)a[k / 2] * a[k / 2]);
        t[k] = column_shift(&sum);
    }
}

/* Returns the bit that does not fit. */
INLINE word montgomery_columns(word *restrict r, const word *t, const fast_modulus *m, size_t n)
{
    word q[FAST_MAX_WORDS];
    column sum = {0};
    UNROLL
    for (size_t k = 0; k < n; k++) {
        column_add(&sum, t[k]);
        column_add_products(&sum, q, m->value, k, 0, k);
        q[k] = (word)sum.low * m->negated_inverse;
        column_add(&sum, (double_word)q[k] * m->value[0]);
        column_shift(&sum);
    }
    UNROLL
    for (size_t k = n; k < 2 * n; k++) {
        column_add(&sum, t[k]);
        column_add_products(&sum, q, m->value, k, k - n + 1, n);
        r[k - n] = column_shift(&sum);
    }
    return (word)sum.low;
}

/* True if it took the final subtraction. */
INLINE bool montgomery_reduce(word *restrict r, const word *t, const fast_modulus *m, size_t n)
{
    word overflow = montgomery_columns(r, t, m, n);
    size_t top = n - 1;
    while (top && r[top] == m->value[top])
        top--;
    bool too_large = overflow || r[top] >= m->value[top];
    if (too_large)
        subtract(r, r, m->value, n);
    return too_large;
}

/* Long division of u, of 2n words, whose high half is below the normalised modulus. */
INLINE void divide_rows(word *restrict u, const fast_modulus *m, size_t n)
{
    const word *d = m->normalised;
    for (size_t step = n; step--;) {
        word *window = u + step, digit = ~(word)0;
        if (window[n] < d[n - 1]) {
            double_word top = (double_word)window[n] << 64 | window[n - 1];
            digit = (word)(((double_word)m->reciprocal * window[n] + top) >> 64);
            /* The reciprocal's estimate is a little low; the quotient by d's top word is at most 2 too high. */
            for (top -= (double_word)digit * d[n - 1]; top >= d[n - 1]; top -= d[n - 1])
                digit++;
        }
        word owed = 0;
        UNROLL
        for (size_t i = 0; i < n; i++) {
            double_word product = (double_word)digit * d[i] + owed;
            owed = (word)(product >> 64) + __builtin_sub_overflow(window[i], (word)product, &window[i]);
        }
        for (word excess = owed - window[n]; excess;)
            excess -= add(window, window, d, n);
    }
}

#define FIX_LENGTHS(...) FIX_LENGTH(8, __VA_ARGS__) FIX_LENGTH(16, __VA_ARGS__)
FIX_LENGTHS(column, low_columns, (word *r, const word *a, const word *b), r, a, b)
FIX_LENGTHS(void, all_columns, (word *t, const word *a, const word *b), t, a, b)
FIX_LENGTHS(void, square_columns, (word *t, const word *a), t, a)
FIX_LENGTHS(word, montgomery_columns, (word *r, const word *t, const fast_modulus *m), r, t, m)
FIX_LENGTHS(bool, montgomery_reduce, (word *r, const word *t, const fast_modulus *m), r, t, m)
FIX_LENGTHS(void, divide_rows, (word *u, const fast_modulus *m), u, m)

static void shift_left(word *a, size_t n, unsigned bits)
{
    while (bits && n--)
        a[n] = a[n] << bits | (n ? a[n - 1] >> (64 - bits) : 0);
}

void fast_modulus_prepare(fast_modulus *m, const uint32_t *value, size_t limbs)
{
    m->source = value;
    m->limbs = limbs;
    m->words = (limbs + 1) / 2;
    widen(m->value, value, limbs);
    word inverse = m->value[0];
    for (unsigned bits = 3; bits < 64; bits *= 2)
        inverse *= 2 - m->value[0] * inverse;
    m->negated_inverse = 0 - inverse;

    /* A modulus padded with zeros is never divided by. */
    if (!m->value[m->words - 1])
        return;
    widen(m->normalised, value, limbs);
    m->shift = (unsigned)__builtin_clzll(m->value[m->words - 1]);
    shift_left(m->normalised, m->words, m->shift);
    /* floor((2^128 - 1) / top word) - 2^64, a bit at a time, since no run-time library is linked. */
    word top = m->normalised[m->words - 1];
    double_word rest = ~top;
    for (unsigned bit = 0; bit < 64; bit++) {
        rest = rest << 1 | 1;
        m->reciprocal = m->reciprocal << 1 | (rest >= top);
        rest -= rest >= top ? top : 0;
    }
}

void fast_product(uint64_t *t, const uint32_t *a, const uint32_t *b, size_t limbs)
{
    word x[FAST_MAX_WORDS], y[FAST_MAX_WORDS];
    if (a == b)
        WITH_LENGTH((limbs + 1) / 2, square_columns, t, as_words(x, a, limbs));
    else
        WITH_LENGTH((limbs + 1) / 2, all_columns, t, as_words(x, a, limbs), as_words(y, b, limbs));
}

void fast_low_product(uint64_t *r, const uint32_t *a, const uint32_t *b, size_t limbs)
{
    word x[FAST_MAX_WORDS], y[FAST_MAX_WORDS];
    WITH_LENGTH((limbs + 1) / 2, low_columns, r, as_words(x, a, limbs), as_words(y, b, limbs));
}

bool fast_montgomery_reduction(uint64_t *r, const uint32_t *t, const fast_modulus *m)
{
    word shifted[2 * FAST_MAX_WORDS];
    const word *u = (const word *)t;
    /* With an odd number of limbs our R is 2^32 times the library's. */
    if (m->limbs % 2) {
        shifted[2 * m->words - 1] = 0;
        widen(shifted, t, 2 * m->limbs);
        shift_left(shifted, 2 * m->words, 32);
        u = shifted;
    }
    return WITH_LENGTH(m->words, montgomery_reduce, r, u, m);
}

bool fast_lazy_montgomery_reduction(uint64_t *r, uint64_t *t, size_t bits, const fast_modulus *m)
{
    shift_left(t, 2 * m->words, (unsigned)(64 * m->words - bits));
    word overflow = WITH_LENGTH(m->words, montgomery_columns, r, t, m);
    if (overflow)
        subtract(r, r, m->value, m->words);
    return overflow;
}

void fast_remainder(uint64_t *r, const uint32_t *t, const fast_modulus *m)
{
    word u[2 * FAST_MAX_WORDS];
    size_t n = m->words;
    u[2 * n - 1] = 0;
    widen(u, t, 2 * m->limbs);
    shift_left(u, 2 * n, m->shift);
    WITH_LENGTH(n, divide_rows, u, m);
    for (size_t i = 0; i < n; i++)
        r[i] = u[i] >> m->shift | (m->shift && i + 1 < n ? u[i + 1] << (64 - m->shift) : 0);
}

void fast_join_residues(uint64_t *r, const uint64_t *modulo_p, const uint64_t *modulo_q, const fast_modulus *p,
                        const fast_modulus *q, const uint32_t *q_inverse)
{
    uint64_t low[2 * FAST_MAX_WORDS] = {0}, h[FAST_MAX_WORDS], t[2 * FAST_MAX_WORDS];
    size_t n = p->words;
    memcpy(low, modulo_q, n * sizeof *low);
    fast_remainder(h, (const uint32_t *)low, p);
    if (subtract(h, modulo_p, h, n))
        add(h, h, p->value, n);
    fast_product(t, (const uint32_t *)h, q_inverse, p->limbs);
    fast_remainder(h, (const uint32_t *)t, p);
    fast_product(t, (const uint32_t *)h, q->source, p->limbs);
    add(r, t, low, p->limbs);
}

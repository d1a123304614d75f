/*
 * Natural numbers as arrays of 32-bit limbs, least significant first.
 *
 * Lengths are in limbs and at least 1, unless a routine allows 0. A result may be one of the operands only where
 * its comment says so. The time of a routine that declares events reveals something of its operands;
 * for short factors, only on a multiplier that ends early.
 */
#ifndef CS_MP_H
#define CS_MP_H

#include "routine.h"

/* Before a loop that must stay as it is written. */
#ifdef __GNUC__
#define CS_ROLLED _Pragma("GCC unroll 1")
#else
#define CS_ROLLED
#endif

typedef uint32_t cs_limb;
typedef uint64_t cs_double_limb;

enum { CS_LIMB_BITS = 32, CS_LIMB_BYTES = 4 };

/* n may be 0. */
void cs_mp_zero(cs_limb *r, size_t n);
void cs_mp_copy(cs_limb *r, const cs_limb *a, size_t n);

/* Big-endian bytes, to and from ceil(length / 4) limbs. */
void cs_mp_from_bytes(cs_limb *r, const uint8_t *bytes, size_t length);
void cs_mp_to_bytes(uint8_t *bytes, const cs_limb *a, size_t length);

/* The length without leading zero limbs; 1 for zero. */
size_t cs_mp_length(const cs_limb *a, size_t n);

/* The sign of a - b. */
int cs_mp_compare(const cs_limb *a, const cs_limb *b, size_t n);

/* Return the carry or the borrow. r may be a or b. */
cs_limb cs_mp_add(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n);
cs_limb cs_mp_sub(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n);

/* r += carry, where the sum is known to fit in r. */
void cs_mp_propagate(cs_limb *r, cs_limb carry);

/* Subtracts m from (top, a) if that is at least m. It must be below 2m. */
void cs_mp_reduce_once(cs_limb *a, cs_limb top, const cs_limb *m, size_t n);

/* By 1 to 31 bits; the left shift returns what falls out. r may be a. */
cs_limb cs_mp_shift_left(cs_limb *r, const cs_limb *a, size_t n, unsigned bits);
void cs_mp_shift_right(cs_limb *r, const cs_limb *a, size_t n, unsigned bits);

/* (top, r) = (top, r) / 2, and ((top, r) + a) / 2. Both return the new top. */
cs_limb cs_mp_halve(cs_limb *r, size_t n, cs_limb top);
cs_limb cs_mp_add_halve(cs_limb *r, const cs_limb *a, size_t n, cs_limb top);

/* r += a * x and r -= a * x. Return the limb that does not fit. */
cs_limb cs_mp_addmul_1(cs_limb *r, const cs_limb *a, size_t n, cs_limb x);
cs_limb cs_mp_submul_1(cs_limb *r, const cs_limb *a, size_t n, cs_limb x);

/* r += a * x, for an x of four limbs. The four limbs that do not fit go to `high`, after r is written. */
void cs_mp_addmul_4(cs_limb *r, const cs_limb *a, size_t n, const cs_limb *x, cs_limb *high);

/*
 * Adds a * x[i] to r[i, i + n), for i up to `rows`; what does not fit goes to high[i].
 * With high = r + n this is a product. Montgomery's reduction passes r itself, whose low limbs it has just cleared.
 */
void cs_mp_add_rows(cs_limb *r, const cs_limb *a, size_t n, const cs_limb *x, size_t rows, cs_limb *high);

/* r = (r + a * x + b * y) / 2^32, on an r of n + 1 limbs. */
void cs_mp_addmul_pair(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb x, cs_limb y);

/* The same, divided by 2^bits, for x and y of `bits` bits, at most 16. */
void cs_mp_addmul_pair_narrow(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb x, cs_limb y,
                              unsigned bits);

/* r = a * b, in an + bn limbs. */
void cs_mp_mul(cs_limb *r, const cs_limb *a, size_t an, const cs_limb *b, size_t bn);

/* The low n limbs of a * b. */
void cs_mp_mul_low(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n);

/* r = a * b from three products of half the size. n is at least 2. Scratch: 2n limbs. */
void cs_mp_karatsuba(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n, cs_limb *scratch);

/* r = -1 / a modulo 2^(32n), for an odd a. Scratch: n limbs. */
void cs_mp_negated_inverse(cs_limb *r, const cs_limb *a, size_t n, cs_limb *scratch);

/* A number made ready to divide by. */
typedef struct {
    const cs_limb *normalised; /* shifted left until its top bit is set */
    size_t limbs;
    unsigned shift;
    cs_limb reciprocal; /* floor((2^64 - 1) / top limb) - 2^32 */
} cs_divisor;

/* d's top limb is not zero. The divisor keeps n limbs of `memory`. */
void cs_divisor_prepare(cs_divisor *divisor, const cs_limb *d, size_t n, cs_limb *memory);

/* Leaves u modulo the normalised divisor in u's low limbs. u has steps + limbs limbs, the top one below d's. */
void cs_mp_divide(cs_limb *u, size_t steps, const cs_divisor *divisor);

/* r = u modulo the divisor, in the divisor's length. Destroys u, and the limb after it. */
void cs_mp_remainder(cs_limb *r, cs_limb *u, size_t un, const cs_divisor *divisor);

/* r = a mod d, in dn limbs. d's top limb is not zero. Scratch: an + dn + 1 limbs. */
void cs_mp_mod(cs_limb *r, const cs_limb *a, size_t an, const cs_limb *d, size_t dn, cs_limb *scratch);

CS_INLINE cs_limb cs_high(cs_double_limb x)
{
    return (cs_limb)(x >> CS_LIMB_BITS);
}

/* x * y + u + v always fits: (2^32 - 1)^2 + 2 (2^32 - 1) = 2^64 - 1. */
CS_INLINE cs_double_limb cs_multiply_add(cs_limb x, cs_limb y, cs_limb u, cs_limb v)
{
    return (cs_double_limb)x * y + u + v;
}

/*
 * Two more declarations let the host skip work on big numbers; tracing/hooks.h says how.
 *
 *     CS_TRACE_KERNEL((sizes), (events), contract);    its result is plain arithmetic on its operands
 *     CS_TRACE_POWER((events), power, spans...);       a shared routine whose result is a modular power; once it has
 *                                                      read its base, it says CS_TRACE_REST_OF_POWER
 */
#ifndef CS_TRACING
#define CS_TRACE_KERNEL(sizes, events, contract) ((void)0)
#define CS_TRACE_POWER(events, power, ...) ((void)0)
#define CS_TRACE_REST_OF_POWER() ((void)0)
#endif

/*
 * Some multipliers end early on a factor of at most 16 bits. For the products of each limb of a with each of x, this
 * counts such factors, and the products that have two.
 */
#ifdef CS_TRACING
CS_INLINE uint32_t cs_short_limbs(const cs_limb *a, size_t n)
{
    uint32_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += a[i] >> 16 == 0;
    return count;
}

#define CS_COUNT_SHORT(a, n, x, rows)                                                                                  \
    do {                                                                                                               \
        size_t in_a = cs_short_limbs(a, n), in_x = cs_short_limbs(x, rows);                                            \
        CS_COUNT(short_factors, in_a * (rows) + in_x * (n));                                                           \
        CS_COUNT(short_pairs, in_a * in_x);                                                                            \
    } while (0)

/* The same for a square that forms each product once. */
#define CS_COUNT_SHORT_SQUARE(a, n)                                                                                    \
    do {                                                                                                               \
        size_t in_a = cs_short_limbs(a, n);                                                                            \
        CS_COUNT(short_factors, in_a * ((n) + 1));                                                                     \
        CS_COUNT(short_pairs, in_a * (in_a + 1) / 2);                                                                  \
    } while (0)
#else
#define CS_COUNT_SHORT(a, n, x, rows) ((void)0)
#define CS_COUNT_SHORT_SQUARE(a, n) ((void)0)
#endif

/* Of a limb that is not zero. */
CS_INLINE unsigned cs_leading_zeros(cs_limb x)
{
    unsigned zeros = 0;
    for (unsigned log = 5; log--;) {
        unsigned step = (unsigned)(x >> (CS_LIMB_BITS - (1u << log)) == 0) << log;
        x <<= step;
        zeros += step;
    }
    return zeros;
}

#endif

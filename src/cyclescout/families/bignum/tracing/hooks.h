/*
 * What the big numbers' own declarations mean on the host. Both kinds are recorded in trees of their own.
 *
 * - A kernel really runs only for the first few calls of each shape, and is checked against fast arithmetic. Later
 *   calls take their value from that arithmetic, and count as the average of those samples.
 * - A power goes beyond CS_TRACE_REST_OF_POWER only if it is the first of its kind. Others count the rest as that one
 *   did. With a short exponent, those of a kind have kernels of the same shapes. With a long one, all bases are of a
 *   kind; values come from fast arithmetic; and even the first takes only its first steps, whose result is checked,
 *   and counts the others as their average. A power that could hit a cache always runs whole.
 */
#ifndef BIGNUM_HOOKS_H
#define BIGNUM_HOOKS_H

#include "trace_hooks.h"

typedef enum {
    PRODUCT,
    LOW_PRODUCT,
    MONTGOMERY_REDUCTION,
    REMAINDER,
    MONTGOMERY_PRODUCT,
    RING_MONTGOMERY_PRODUCT,
    RING_PLAIN_PRODUCT,
} trace_arithmetic;

typedef struct {
    trace_arithmetic arithmetic;
    uint32_t *result;
    const uint32_t *a, *b, *modulus;
    size_t limbs, digit_bits;
    size_t modulus_bits; /* this and the next are for rings, whose `limbs` are their digits */
    const void *method;  /* each has samples of its own */
} trace_contract;

/* Null if the result is already in place. */
trace_node *trace_enter_kernel(const trace_site *site, uint64_t sizes, const trace_contract *contract);
void trace_end_sample(void);

static inline void trace_leave_kernel(trace_node *const *node)
{
    if (*node) {
        trace_leave(node);
        if ((*node)->linked)
            trace_end_sample();
    }
}

/* result = base^exponent mod modulus. */
typedef struct {
    uint32_t *result;
    const uint32_t *base, *exponent, *modulus;
    size_t base_limbs, exponent_bits, limbs;
    const void *method;    /* each has samples of its own */
    bool has_cache;
    bool is_long;          /* so long that a cache keeps nothing from one call to the same place in the next */
    bool keeps_base_short; /* so each length of base has its own too */
} trace_power;

/* The two factors of a modulus, which have one length, and the exponent modulo each less one. */
typedef struct {
    const uint32_t *modulus, *values[2], *exponents[2];
    const uint32_t *second_inverse; /* modulo the first */
    size_t limbs, exponent_limbs[2];
} trace_primes;

/* Speeds up the values of the next powers with this modulus. */
void trace_note_primes(const trace_primes *primes);

trace_sharing trace_enter_power(const trace_site *site, const trace_power *power, const trace_span *spans,
                                size_t span_count);
void trace_leave_power(const trace_sharing *sharing);

/* Where the rest counts: `own` unless the power is sampled, and null if there is nothing left to do. */
trace_node *trace_rest_of_power(trace_node *own);

/* Of a sampled power. `bit` is the exponent's that it is taken for. */
bool trace_takes_step(unsigned event, size_t bit);

#define CS_TRACE_KERNEL(sizes, events, contract)                                                                       \
    TRACE_DECLARE(sizes, events);                                                                                      \
    __attribute__((cleanup(trace_leave_kernel))) trace_node *const trace_frame =                                       \
        trace_enter_kernel(&trace_here, TRACE_PACK sizes, &(contract));                                                \
    if (!trace_frame)                                                                                                  \
    return

/* A kernel's contracts. t has twice the length of the modulus m, and R is 2^(32 m->limbs). */
#define TRACE_CONTRACT(arithmetic, r, a, b, m)                                                                         \
    (trace_contract){arithmetic, r, a, b, (m)->value, (m)->limbs, 32, 0, NULL}
#define CS_PRODUCT(t, a, b, m) TRACE_CONTRACT(PRODUCT, t, a, b, m)                          /* a b */
#define CS_LOW_PRODUCT(r, a, b, m) TRACE_CONTRACT(LOW_PRODUCT, r, a, b, m)                  /* a b mod R */
#define CS_MONTGOMERY_REDUCTION(r, t, m) TRACE_CONTRACT(MONTGOMERY_REDUCTION, r, t, NULL, m) /* t / R mod m */
#define CS_MONTGOMERY_PRODUCT(r, a, b, m) TRACE_CONTRACT(MONTGOMERY_PRODUCT, r, a, b, m)    /* a b / R mod m */
#define CS_REMAINDER(r, t, m) TRACE_CONTRACT(REMAINDER, r, t, NULL, m)                      /* t mod m */

/* The same for a cs_ring: a b as residues of Montgomery's form, or of the plain one. */
#define TRACE_RING_CONTRACT(arithmetic, r, a, b, ring)                                                                 \
    (trace_contract){arithmetic, r, a, b, (ring)->modulus->value, (ring)->digits, (ring)->method->digit_bits,          \
                     (ring)->modulus->bits, (ring)->method}
#define CS_RING_MONTGOMERY_PRODUCT(r, a, b, ring) TRACE_RING_CONTRACT(RING_MONTGOMERY_PRODUCT, r, a, b, ring)
#define CS_RING_PLAIN_PRODUCT(r, a, b, ring) TRACE_RING_CONTRACT(RING_PLAIN_PRODUCT, r, a, b, ring)

#define CS_TRACE_POWER(events, power, ...)                                                                             \
    TRACE_DECLARE((), events);                                                                                         \
    const trace_power trace_operands = power;                                                                          \
    TRACE_SHARE(trace_enter_power, trace_leave_power, &trace_operands, __VA_ARGS__)

#define CS_TRACE_REST_OF_POWER()                                                                                       \
    trace_node *const trace_frame = trace_rest_of_power(trace_shared.node);                                            \
    if (!trace_frame)                                                                                                  \
    return

/* The loop runs the next statement at most once, and then returns to the power's own node. */
#define CS_TRACE_STEP(event, bit)                                                                                      \
    CS_COUNT(event, 1);                                                                                                \
    for (bool trace_takes = trace_frame == trace_shared.node || trace_takes_step(event, bit); trace_takes;             \
         trace_takes = false, trace_current = trace_frame)

#endif

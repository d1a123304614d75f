/*
 * What the library's declarations mean on the host.
 *
 * Each call counts in a node of a calling-context tree. Three kinds of routine are recorded in trees of their own, which
 * their callers link to:
 *
 * - A shared routine runs once for each distinct input. Later calls copy what it left, which is exact.
 * - A kernel really runs only for the first few calls of each shape, and is checked against fast arithmetic. Later
 *   calls take their value from that arithmetic, and count as the average of those samples.
 * - A power is a shared routine that, where its exponent is long, really runs to its end for the first base only.
 *   Later calls stop at CS_TRACE_REST_OF_POWER, take their value from fast arithmetic, and count the rest as that one
 *   did. A base whose powers recur always runs, since it would hit caches.
 */
#ifndef TRACE_HOOKS_H
#define TRACE_HOOKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `tracer/engine.py` has the same values. */
enum { TRACE_SIZE_BITS = 21, TRACE_COUNTS = 5 /* calls, then the events */ };

typedef struct {
    const char *routine, *sizes, *events;
} trace_site;

typedef struct trace_node {
    const trace_site *site; /* null in a link */
    uint64_t key;           /* the sizes; in a link, what tells its tree from others */
    struct trace_node *sibling, *children, *parent;
    struct trace_node *linked; /* in a link, its tree; in a kernel's root, the root itself */
    uint64_t counts[TRACE_COUNTS];
    double waiting_weight; /* of a root, while it is flattened */
    uint32_t cell;
} trace_node;

extern _Thread_local trace_node *trace_current __attribute__((tls_model("initial-exec"), visibility("hidden")));

trace_node *trace_add_child(const trace_site *site, uint64_t sizes);

static inline trace_node *trace_enter(const trace_site *site, uint64_t sizes)
{
    trace_node *node = trace_current->children;
    while (node && (node->site != site || node->key != sizes))
        node = node->sibling;
    if (__builtin_expect(!node, 0))
        node = trace_add_child(site, sizes);
    node->counts[0]++;
    return trace_current = node;
}

static inline void trace_leave(trace_node *const *node)
{
    trace_current = (*node)->parent;
}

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

enum { SPAN_IDENTIFIES = 0, SPAN_READ = 1, SPAN_WRITTEN = 2 };

typedef struct {
    const void *start;
    size_t bytes;
    unsigned use;
} trace_span;

typedef struct {
    trace_node *node; /* null if the results are already in place */
    const trace_span *spans;
    size_t span_count;
    uint64_t fingerprint;
} trace_sharing;

trace_sharing trace_enter_shared(const trace_site *site, uint64_t sizes, const trace_span *spans, size_t span_count);
void trace_leave_shared(const trace_sharing *sharing);

/* result = base^exponent mod modulus. */
typedef struct {
    uint32_t *result;
    const uint32_t *base, *exponent, *modulus;
    size_t base_limbs, exponent_bits, limbs;
    const void *method;    /* each has samples of its own */
    bool is_long;          /* so long that a cache keeps nothing from one call to the same place in the next */
    bool keeps_base_short; /* so each length of base has its own too */
} trace_power;

trace_sharing trace_enter_power(const trace_site *site, const trace_power *power, const trace_span *spans,
                                size_t span_count);

/* True if the result is now in place. */
bool trace_skips_power(void);

#define TRACE_UNWRAP(...) __VA_ARGS__
#define TRACE_PACK_3(a, b, c, ...)                                                                                     \
    ((uint64_t)(a + 0) | (uint64_t)(b) << TRACE_SIZE_BITS | (uint64_t)(c) << 2 * TRACE_SIZE_BITS)
#define TRACE_PACK(...) TRACE_PACK_3(__VA_ARGS__, 0, 0, 0)
#define TRACE_DECLARE(sizes, events)                                                                                   \
    static const trace_site trace_here = {__func__, #sizes, #events};                                                  \
    enum { trace_calls, TRACE_UNWRAP events }

#define CS_TRACE(sizes, events)                                                                                        \
    TRACE_DECLARE(sizes, events);                                                                                      \
    __attribute__((cleanup(trace_leave))) trace_node *const trace_frame = trace_enter(&trace_here, TRACE_PACK sizes)

#define CS_COUNT(event, times) (trace_frame->counts[event] += (uint64_t)(times))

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

#define TRACE_SHARE(sizes, events, enter, detail, ...)                                                                 \
    TRACE_DECLARE(sizes, events);                                                                                      \
    const trace_span trace_spans[] = {__VA_ARGS__};                                                                    \
    __attribute__((cleanup(trace_leave_shared))) const trace_sharing trace_shared =                                    \
        enter(&trace_here, detail, trace_spans, sizeof trace_spans / sizeof *trace_spans);                             \
    trace_node *const trace_frame = trace_shared.node;                                                                 \
    if (!trace_frame)                                                                                                  \
    return

#define CS_TRACE_SHARED(sizes, events, ...) TRACE_SHARE(sizes, events, trace_enter_shared, TRACE_PACK sizes, __VA_ARGS__)
#define CS_TRACE_POWER(events, power, ...) TRACE_SHARE((), events, trace_enter_power, &(power), __VA_ARGS__)
#define CS_TRACE_REST_OF_POWER()                                                                                       \
    if (trace_skips_power())                                                                                           \
    return

/* A shared routine's spans. A constant never changes, so its address stands for its content. */
#define CS_CONSTANT(pointer) {pointer, 0, SPAN_IDENTIFIES}
#define CS_READS(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_READ}
#define CS_WRITES(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_WRITTEN}
#define CS_UPDATES(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_READ | SPAN_WRITTEN}

#endif

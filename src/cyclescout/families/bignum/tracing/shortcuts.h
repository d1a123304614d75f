/* What one thread's tracer keeps in order to skip big-number work. */
#ifndef SHORTCUTS_H
#define SHORTCUTS_H

#include "arithmetic.h"
#include "hooks.h"
#include "tracer.h"

typedef struct {
    bool recurs;     /* of a long power: whether a residue came twice on the way */
    uint64_t path;   /* of a short one; 0 until it is learnt */
    size_t last_run; /* that had this base, for a short one */
    uint64_t words[];
} power_value;

typedef struct {
    const trace_power *operands;     /* null unless a sampled power is running */
    power_value *value;
    uint64_t path;                   /* those with the same share a sample; 0 if this one runs to learn its value */
    size_t first_bit, last_bit;      /* of the exponent, for which it really took steps */
    size_t multiplications;          /* among its samples: each is the second step for its bit */
    bool has_begun, has_skipped;
    trace_node *steps[TRACE_COUNTS]; /* by event, the link to the samples of such steps */
} sampled_power;

/* The kinds of arithmetic after these are composed of them. */
enum { VALUE_STORES = REMAINDER + 1 };

typedef struct shortcuts {
    store *values[VALUE_STORES]; /* what fast arithmetic gave, by its kind; one that is full starts again */
    struct {
        const trace_site *site; /* null unless a sample is running */
        const uint32_t *result, *expected;
        size_t bytes;
    } sample;
    sampled_power power;
    uint64_t path;               /* a hash of the shapes of that power's kernels, in any order */
    bool has_met_value;          /* whether one of them reduced a number that was reduced before */
    bool values_recur;           /* so caches may hit */
    size_t run_with_stale_cache; /* the last that may have skipped a short power whose method has a cache */
    trace_primes primes;
    const fast_modulus *modulus; /* the last one used */
} shortcuts;

/* Most programs pass through the same numbers, so each is computed once. */
typedef struct {
    uint64_t shape; /* what makes a kernel take another path: lengths without leading zeros, a final subtraction */
    uint64_t words[];
} kernel_value;

static inline kernel_value *add_value(store *values, uint64_t fingerprint, size_t bytes)
{
    kernel_value *added = store_add(values, fingerprint, bytes);
    if (!added) {
        store_clear(values);
        added = store_add(values, fingerprint, bytes);
    }
    return added;
}

static inline uint32_t length_of(const uint32_t *a, size_t limbs)
{
    while (limbs && !a[limbs - 1])
        limbs--;
    return (uint32_t)limbs;
}

/* From 1. */
static inline size_t current_run(void)
{
    return tracing->outcome.finished_runs + 1;
}

static inline _Noreturn void fail_in(const trace_site *site)
{
    tracing->outcome.failed_kernel = site;
    tracer_fail(WRONG_KERNEL);
}

const fast_modulus *prepared_modulus(const uint32_t *value, size_t limbs);

/* Counts a call as the average of the samples under this key, and returns their tree. */
trace_node *count_sampled_call(uint64_t key, const trace_site *site, uint64_t sizes);

const kernel_value *ring_value_of(const trace_contract *contract);

#endif

/* One thread's tracer. */
#ifndef TRACER_H
#define TRACER_H

#include <setjmp.h>

#include "arithmetic.h"
#include "store.h"
#include "trace_hooks.h"

/* `Failure` in engine.py has the same values. */
typedef enum { NO_FAILURE, WRONG_RESULT, WRONG_KERNEL, OUT_OF_MEMORY } failure;

typedef struct {
    const trace_site *caller, *site;
    uint64_t sizes;
} trace_cell;

typedef struct {
    uint64_t run, cell;
    double counts[TRACE_COUNTS];
} trace_entry;

/* What Python reads after a group of runs. */
typedef struct {
    trace_cell *cells;
    size_t cell_count;
    trace_entry *entries;
    size_t entry_count;
    size_t finished_runs;
    const trace_site *failed_kernel;
} trace_outcome;

typedef struct {
    const trace_node *root;
    const trace_node *before; /* the newest of its children that stand before CS_TRACE_REST_OF_POWER */
} power_sample;

typedef struct {
    power_sample *sample; /* null unless a sampled power has yet to reach that point */
    uint32_t *result;
    const uint64_t *value;
    size_t bytes;
} sampled_power;

/* The kinds of arithmetic after these are composed of them. */
enum { VALUE_STORES = REMAINDER + 1 };

typedef struct {
    trace_outcome outcome;
    size_t cell_capacity, entry_capacity;
    size_t *latest_entry; /* of each cell, plus one */
    size_t latest_capacity;

    store trees;   /* nodes, cells' numbers and moduli: they last as long as the group */
    store shared;  /* what shared routines left; when it is full they simply run */
    store values[VALUE_STORES]; /* what fast arithmetic gave, by its kind; one that is full starts again */

    unsigned samples; /* 0 runs every kernel */
    struct {
        const trace_site *site; /* null unless a sample is running */
        const uint32_t *result, *expected;
        size_t bytes;
    } sample;
    sampled_power power;
    const fast_modulus *modulus; /* the last one used */
    jmp_buf abandon;
} tracer;

extern _Thread_local tracer *tracing __attribute__((tls_model("initial-exec"), visibility("hidden")));

static inline _Noreturn void tracer_fail(failure why)
{
    longjmp(tracing->abandon, (int)why);
}

/* Zeroed memory in `trees`. */
void *tree_add(uint64_t fingerprint, size_t bytes);

trace_node *tree_add_root(const trace_site *site, uint64_t key);

/* The current node's link with this key, or null. */
static inline trace_node *tree_find_link(uint64_t key)
{
    trace_node *link = trace_current->children;
    while (link && (link->site || link->key != key))
        link = link->sibling;
    return link;
}

trace_node *tree_add_link(uint64_t key, trace_node *root);

static inline trace_node *tree_enter_root(trace_node *root)
{
    root->counts[0]++;
    root->parent = trace_current;
    return trace_current = root;
}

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

const fast_modulus *prepared_modulus(const uint32_t *value, size_t limbs);

const kernel_value *ring_value_of(const trace_contract *contract);

/* Appends a run's entries: its counts, summed by cell. */
void tree_flatten(const trace_node *top, size_t run);

#endif

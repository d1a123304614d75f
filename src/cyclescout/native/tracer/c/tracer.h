/* One thread's tracer. */
#ifndef TRACER_H
#define TRACER_H

#include <setjmp.h>

#include "store.h"
#include "trace_hooks.h"

/* `Failure` in engine.py has the same values. */
typedef enum { NO_FAILURE, WRONG_RESULT, WRONG_KERNEL, OUT_OF_MEMORY, SAMPLED_TOO_SOON } failure;

typedef struct {
    const trace_site *caller, *site;
    uint64_t sizes;
} trace_cell;

typedef struct {
    uint32_t run, cell;
} trace_entry;

/* What Python reads after a group of runs. */
typedef struct {
    trace_cell *cells;
    size_t cell_count;
    trace_entry *entries;
    double (*counts)[TRACE_COUNTS]; /* of each entry */
    size_t entry_count;
    size_t finished_runs;
    const trace_site *failed_kernel;
} trace_outcome;

enum { SPARE_STORES = 4 };

typedef struct {
    trace_outcome outcome;
    size_t cell_capacity, entry_capacity, count_capacity;
    size_t *latest_entry; /* of each cell, plus one */
    size_t latest_capacity;
    size_t earlier_entries; /* those of finished runs */

    store trees;                /* nodes, cells' numbers and what shortcuts keep: they last as long as the group */
    store shared;               /* what shared routines left; when it is full they simply run */
    store spares[SPARE_STORES]; /* for shortcuts */

    unsigned samples; /* 0 takes no shortcut that is inexact */
    struct shortcuts *shortcuts;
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

/* A link to a new tree for some of the current routine's calls. Entering that tree is no call itself. */
trace_node *tree_add_part(void);

static inline trace_node *tree_enter_root(trace_node *root)
{
    root->counts[0]++;
    root->parent = trace_current;
    return trace_current = root;
}

/* A family with shortcuts defines this, and the struct. It is called before each group, with all stores empty. */
void shortcuts_begin(tracer *self);

/* It is opened when first asked for. */
store *tracer_spare_store(tracer *self, unsigned number, size_t capacity_bytes);

/* Appends the present run's entries: its counts, summed by cell. */
void tree_flatten(tracer *self, const trace_node *top);

#endif

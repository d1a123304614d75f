/* What Python calls: runs a group of programs, checks their results, and leaves their traces. */
#include <stdlib.h>

#include "tracer.h"

enum { MAX_ARGUMENTS = 8, MEBIBYTE = 1 << 20 };

/* Every argument of a routine is a pointer or an unsigned integer, and so goes where a word would. */
typedef uintptr_t word;
typedef word any_routine(word, word, word, word, word, word, word, word);

/* `_PlacedArguments` in group.py writes these fields. */
typedef struct {
    any_routine *routine;
    word is_traced; /* a prelude's calls are not */
    void *workspace;
    size_t workspace_bytes;
    void *output;
    const void *expected;
    size_t output_bytes;
    word arguments[MAX_ARGUMENTS];
} step;

/* For a build without shortcuts. */
__attribute__((weak)) void shortcuts_begin(__attribute__((unused)) tracer *self) {}

static void for_all_stores(tracer *self, void (*act)(store *))
{
    act(&self->trees);
    act(&self->shared);
    for (unsigned number = 0; number < SPARE_STORES; number++)
        act(&self->spares[number]);
}

store *tracer_spare_store(tracer *self, unsigned number, size_t capacity_bytes)
{
    store *spare = &self->spares[number];
    if (!spare->words && !store_open(spare, capacity_bytes))
        tracer_fail(OUT_OF_MEMORY);
    return spare;
}

/* Gives back all but a little memory, for a tracer that waits to be used again. */
void tracer_trim(tracer *self)
{
    for_all_stores(self, store_trim);
}

void tracer_close(tracer *self)
{
    for_all_stores(self, store_close);
    free(self->outcome.cells);
    free(self->outcome.entries);
    free(self->outcome.counts);
    free(self->latest_entry);
    free(self);
}

tracer *tracer_open(size_t tree_bytes)
{
    tracer *self = calloc(1, sizeof *self);
    if (self && store_open(&self->trees, tree_bytes) && store_open(&self->shared, 32 * MEBIBYTE))
        return self;
    if (self)
        tracer_close(self);
    return NULL;
}

static void take_step(tracer *self, const step *next)
{
    /* What an earlier run left must not hide a read of unwritten memory, nor keep equal work from looking equal. */
    if (next->workspace) {
        memset(next->workspace, 0xa5, next->workspace_bytes);
        if (next->expected)
            memset(next->output, 0xa5, next->output_bytes);
    }

    trace_node *top = trace_current = tree_add_root(NULL, 0);
    const word *a = next->arguments;
    next->routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    if (next->expected && memcmp(next->output, next->expected, next->output_bytes))
        tracer_fail(WRONG_RESULT);
    if (next->is_traced) {
        tree_flatten(self, top);
        self->outcome.finished_runs++;
    }
}

/* A group starts from nothing, so its traces do not depend on which thread ran it, or after what. */
int tracer_run(tracer *self, const step *steps, size_t step_count, unsigned samples)
{
    tracing = self;
    for_all_stores(self, store_clear);
    self->outcome.cell_count = self->outcome.entry_count = self->outcome.finished_runs = 0;
    self->samples = samples;

    switch (setjmp(self->abandon)) {
    case NO_FAILURE:
        break;
    case WRONG_RESULT:
        return WRONG_RESULT;
    case WRONG_KERNEL:
        return WRONG_KERNEL;
    case SAMPLED_TOO_SOON:
        return SAMPLED_TOO_SOON;
    default:
        return OUT_OF_MEMORY;
    }
    shortcuts_begin(self);
    for (size_t i = 0; i < step_count; i++)
        take_step(self, &steps[i]);
    return NO_FAILURE;
}

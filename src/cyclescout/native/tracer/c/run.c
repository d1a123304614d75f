/* What Python calls: runs a group of programs, checks their results, and leaves their traces. */
#include <stdlib.h>

#include "tracer.h"

_Thread_local tracer *tracing;

enum { MAX_ARGUMENTS = 8, MEBIBYTE = 1 << 20 };

/* Every argument of a routine is a pointer or an unsigned integer, and so goes where a word would. */
typedef uintptr_t word;
typedef word any_routine(word, word, word, word, word, word, word, word);

/* `_Memory` in group.py writes these fields. */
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

void tracer_close(tracer *self)
{
    store_close(&self->trees);
    store_close(&self->shared);
    for (unsigned kind = 0; kind < VALUE_STORES; kind++)
        store_close(&self->values[kind]);
    free(self->outcome.cells);
    free(self->outcome.entries);
    free(self->latest_entry);
    free(self);
}

tracer *tracer_open(void)
{
    tracer *self = calloc(1, sizeof *self);
    bool is_open = self && store_open(&self->trees, 1024 * MEBIBYTE) && store_open(&self->shared, 32 * MEBIBYTE);
    for (unsigned kind = 0; is_open && kind < VALUE_STORES; kind++)
        is_open = store_open(&self->values[kind], 24 * MEBIBYTE);
    if (is_open)
        return self;
    if (self)
        tracer_close(self);
    return NULL;
}

static void take_step(tracer *self, const step *each)
{
    /* What an earlier run left must not hide a read of unwritten memory, nor keep equal work from looking equal. */
    if (each->workspace) {
        memset(each->workspace, 0xa5, each->workspace_bytes);
        if (each->expected)
            memset(each->output, 0xa5, each->output_bytes);
    }

    trace_node *top = trace_current = tree_add_root(NULL, 0);
    const word *a = each->arguments;
    each->routine(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    if (each->expected && memcmp(each->output, each->expected, each->output_bytes))
        tracer_fail(WRONG_RESULT);
    if (each->is_traced)
        tree_flatten(top, self->outcome.finished_runs++);
}

/* A group starts from nothing, so its traces do not depend on which thread ran it, or after what. */
int tracer_run(tracer *self, const step *steps, size_t step_count, unsigned samples)
{
    tracing = self;
    store_clear(&self->trees);
    store_clear(&self->shared);
    for (unsigned kind = 0; kind < VALUE_STORES; kind++)
        store_clear(&self->values[kind]);
    self->outcome.cell_count = self->outcome.entry_count = self->outcome.finished_runs = 0;
    self->samples = samples;
    self->sample.site = NULL;
    self->power.sample = NULL;
    self->modulus = NULL;

    switch (setjmp(self->abandon)) {
    case NO_FAILURE:
        break;
    case WRONG_RESULT:
        return WRONG_RESULT;
    case WRONG_KERNEL:
        return WRONG_KERNEL;
    default:
        return OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < step_count; i++)
        take_step(self, &steps[i]);
    return NO_FAILURE;
}

/* Runs equal work once. */
#include "tracer.h"

typedef struct {
    trace_node *root;
    unsigned char written[];
} shared_work;

trace_sharing trace_enter_shared(const trace_site *site, uint64_t sizes, const trace_span *spans, size_t span_count)
{
    uint64_t fingerprint = fold((uintptr_t)site, sizes);
    for (const trace_span *span = spans; span < spans + span_count; span++) {
        if (span->use & SPAN_READ)
            fingerprint = fingerprint_of(span->start, span->bytes, fingerprint);
        else
            fingerprint = fold(fingerprint, span->use == SPAN_IDENTIFIES ? (uintptr_t)span->start : span->bytes);
    }

    const shared_work *known = store_find(&tracing->shared, fingerprint);
    trace_node *root = known ? known->root : tree_add_root(site, sizes);
    /* One link a call: looking for an earlier one would take longer, as a run seldom repeats itself. */
    tree_add_link(0, root)->counts[0] = 1;
    if (!known)
        return (trace_sharing){tree_enter_root(root), spans, span_count, fingerprint};

    const unsigned char *written = known->written;
    for (const trace_span *span = spans; span < spans + span_count; span++) {
        if ((span->use & SPAN_WRITTEN) && span->bytes) {
            memcpy((void *)span->start, written, span->bytes);
            written += span->bytes;
        }
    }
    return (trace_sharing){0};
}

void trace_leave_shared(const trace_sharing *sharing)
{
    if (!sharing->node)
        return;
    trace_leave(&sharing->node);
    if (!sharing->spans)
        return;
    const trace_span *spans = sharing->spans, *end = spans + sharing->span_count;
    size_t bytes = sizeof(shared_work);
    for (const trace_span *span = spans; span < end; span++)
        bytes += span->use & SPAN_WRITTEN ? span->bytes : 0;

    shared_work *work = store_add(&tracing->shared, sharing->fingerprint, bytes);
    if (!work)
        return;
    work->root = sharing->node;
    unsigned char *written = work->written;
    for (const trace_span *span = spans; span < end; span++) {
        if ((span->use & SPAN_WRITTEN) && span->bytes) {
            memcpy(written, span->start, span->bytes);
            written += span->bytes;
        }
    }
}

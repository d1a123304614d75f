/*
 * What the library's declarations mean on the host.
 *
 * Each call counts in a node of a calling-context tree. A shared routine is recorded in a tree of its own, which its
 * callers link to. It runs once for each distinct input, and later calls copy what it left, which is exact.
 *
 * The tracer puts this header before every source, and after it the `hooks.h` of any family's shortcuts.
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
    const trace_site *caller; /* of a root, in its latest link, whose cell it keeps */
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

/* Leaves a call in its middle. The tree that records the rest of it counts the call. */
static inline void trace_hand_over(trace_node *node)
{
    node->counts[0]--;
    trace_leave(&node);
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

#define TRACE_UNWRAP(...) __VA_ARGS__
#define TRACE_PACK_3(a, b, c, ...)                                                                                     \
    ((uint64_t)(a + 0) | (uint64_t)(b) << TRACE_SIZE_BITS | (uint64_t)(c) << 2 * TRACE_SIZE_BITS)
#define TRACE_PACK(...) TRACE_PACK_3(__VA_ARGS__, 0, 0, 0)
#define TRACE_DECLARE(sizes, events)                                                                                   \
    static const trace_site trace_here = {__func__, #sizes, #events};                                                  \
    enum { trace_calls, TRACE_UNWRAP events }

#define CS_TRACE(sizes, events)                                                                                        \
    TRACE_DECLARE(sizes, events);                                                                                      \
    __attribute__((cleanup(trace_leave))) trace_node *trace_frame = trace_enter(&trace_here, TRACE_PACK sizes)

#define CS_COUNT(event, times) (trace_frame->counts[event] += (uint64_t)(times))

#define TRACE_SHARE(enter, leave, detail, ...)                                                                         \
    const trace_span trace_spans[] = {__VA_ARGS__};                                                                    \
    __attribute__((cleanup(leave))) const trace_sharing trace_shared =                                                 \
        enter(&trace_here, detail, trace_spans, sizeof trace_spans / sizeof *trace_spans);                             \
    if (!trace_shared.node)                                                                                            \
    return

#define CS_TRACE_SHARED(sizes, events, ...)                                                                            \
    TRACE_DECLARE(sizes, events);                                                                                      \
    TRACE_SHARE(trace_enter_shared, trace_leave_shared, TRACE_PACK sizes, __VA_ARGS__);                                \
    __attribute__((unused)) trace_node *const trace_frame = trace_shared.node

/* Shares what is left of a routine that began with CS_TRACE. It takes no semicolon. */
#define CS_TRACE_SHARED_REST(...)                                                                                      \
    trace_hand_over(trace_frame);                                                                                      \
    TRACE_SHARE(trace_enter_shared, trace_leave_shared, trace_frame->key, __VA_ARGS__);                                \
    trace_frame = trace_shared.node;

/* A shared routine's spans. A constant never changes, so its address stands for its content. */
#define CS_CONSTANT(pointer) {pointer, 0, SPAN_IDENTIFIES}
#define CS_READS(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_READ}
#define CS_WRITES(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_WRITTEN}
#define CS_UPDATES(pointer, count) {pointer, (count) * sizeof *(pointer), SPAN_READ | SPAN_WRITTEN}

#endif

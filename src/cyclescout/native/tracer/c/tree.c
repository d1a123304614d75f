/* The calling-context trees, and their flattening into counts by cell: caller, routine and sizes. */
#include <stdlib.h>

#include "tracer.h"

#define NO_CELL UINT32_MAX

_Thread_local tracer *tracing;
_Thread_local trace_node *trace_current;

void *tree_add(uint64_t fingerprint, size_t bytes)
{
    void *added = store_add(&tracing->trees, fingerprint, bytes);
    if (!added)
        tracer_fail(OUT_OF_MEMORY);
    return memset(added, 0, bytes);
}

static void *with_room(void *items, size_t count, size_t *capacity, size_t item_bytes)
{
    if (count < *capacity)
        return items;
    size_t larger = 2 * count + 256;
    if (!(items = realloc(items, larger * item_bytes)))
        tracer_fail(OUT_OF_MEMORY);
    *capacity = larger;
    return items;
}

static uint32_t cell_number(const trace_site *site, uint64_t sizes)
{
    tracer *self = tracing;
    trace_cell cell = {trace_current->site, site, sizes};
    uint64_t fingerprint = fold(fold((uintptr_t)cell.caller, (uintptr_t)site), sizes);
    uint32_t *number = store_find(&self->trees, fingerprint);
    if (!number) {
        size_t count = self->outcome.cell_count;
        self->outcome.cells = with_room(self->outcome.cells, count, &self->cell_capacity, sizeof cell);
        self->latest_entry = with_room(self->latest_entry, count, &self->latest_capacity, sizeof(size_t));
        self->outcome.cells[count] = cell;
        self->latest_entry[count] = 0;
        number = tree_add(fingerprint, sizeof *number);
        *number = (uint32_t)self->outcome.cell_count++;
    }
    return *number;
}

trace_node *tree_add_root(const trace_site *site, uint64_t key)
{
    trace_node *node = store_take(&tracing->trees, sizeof *node);
    if (!node)
        tracer_fail(OUT_OF_MEMORY);
    *node = (trace_node){.site = site, .key = key};
    return node;
}

static trace_node *adopt(trace_node *child, uint32_t cell)
{
    child->cell = cell;
    child->parent = trace_current;
    child->sibling = trace_current->children;
    return trace_current->children = child;
}

trace_node *trace_add_child(const trace_site *site, uint64_t sizes)
{
    return adopt(tree_add_root(site, sizes), cell_number(site, sizes));
}

trace_node *tree_add_link(uint64_t key, trace_node *root)
{
    if (!root->caller || root->caller != trace_current->site)
        root->cell = cell_number(root->site, root->key);
    root->caller = trace_current->site;
    trace_node *link = adopt(tree_add_root(NULL, key), root->cell);
    link->linked = root;
    return link;
}

trace_node *tree_add_part(void)
{
    trace_node *link = adopt(tree_add_root(NULL, 0), NO_CELL);
    link->linked = tree_add_root(trace_current->site, trace_current->key);
    return link;
}

static void add_entry(tracer *self, uint32_t cell)
{
    trace_outcome *out = &self->outcome;
    out->entries = with_room(out->entries, out->entry_count, &self->entry_capacity, sizeof *out->entries);
    out->counts = with_room(out->counts, out->entry_count, &self->count_capacity, sizeof *out->counts);
    out->entries[out->entry_count] = (trace_entry){(uint32_t)out->finished_runs, cell};
    memset(out->counts[out->entry_count], 0, sizeof *out->counts);
    self->latest_entry[cell] = ++out->entry_count;
}

static inline void add_counts(tracer *self, uint32_t cell, const trace_node *node, double weight)
{
    if (self->latest_entry[cell] <= self->earlier_entries)
        add_entry(self, cell);
    double *sums = self->outcome.counts[self->latest_entry[cell] - 1];
    for (unsigned i = 0; i < TRACE_COUNTS; i++)
        sums[i] += weight * (double)(int64_t)node->counts[i];
}

/* A run links to one tree from many places, so those wait in a list, adding up their weights, and are walked once. */
static void flatten_children(tracer *self, const trace_node *node, double weight, trace_node **waiting)
{
    for (const trace_node *child = node->children; child; child = child->sibling) {
        if (child->site) {
            add_counts(self, child->cell, child, weight);
            if (child->children)
                flatten_children(self, child, weight, waiting);
            continue;
        }
        /* A root has many callers, so each link says which cell it counts in. */
        trace_node *root = child->linked;
        double share = weight * (double)child->counts[0] / (double)root->counts[0];
        if (child->cell != NO_CELL)
            add_counts(self, child->cell, root, share);
        if (root->waiting_weight == 0) {
            root->sibling = *waiting;
            *waiting = root;
        }
        root->waiting_weight += share;
    }
}

void tree_flatten(tracer *self, const trace_node *top)
{
    trace_node *waiting = NULL;
    self->earlier_entries = self->outcome.entry_count;
    flatten_children(self, top, 1, &waiting);
    /* In rounds, so that the kernels of all a run's exponentiations meet in one. */
    while (waiting) {
        trace_node *root = waiting, *next;
        for (waiting = NULL; root; root = next) {
            double weight = root->waiting_weight;
            next = root->sibling;
            root->waiting_weight = 0;
            flatten_children(self, root, weight, &waiting);
        }
    }
}

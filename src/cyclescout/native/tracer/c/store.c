#include "store.h"

#include <sys/mman.h>

enum { FIRST_SLOT_COUNT = 1 << 14, KEPT_BYTES = 4 << 20 };

/* The table lies among the values, so that its scattered reads too fall in large pages. */
static bool take_table(store *self, size_t slot_count)
{
    uint32_t *slots = store_take(self, slot_count * sizeof *slots);
    if (!slots)
        return false;
    self->slots = memset(slots, 0, slot_count * sizeof *slots);
    self->slot_count = slot_count;
    return true;
}

bool store_open(store *self, size_t capacity_bytes)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void *words = mmap(NULL, capacity_bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (words == MAP_FAILED)
        return false;
    /* Faulting in small pages would take as long as the arithmetic that fills them. */
    madvise(words, capacity_bytes, MADV_HUGEPAGE);
    *self = (store){.words = words, .word_count = capacity_bytes / sizeof *self->words};
    return take_table(self, FIRST_SLOT_COUNT);
}

void store_close(store *self)
{
    if (self->words)
        munmap(self->words, self->word_count * sizeof *self->words);
}

void store_clear(store *self)
{
    self->filled_slots = self->used_words = 0;
    if (self->words)
        take_table(self, self->slot_count);
}

void store_trim(store *self)
{
    size_t bytes = self->word_count * sizeof *self->words;
    if (bytes > KEPT_BYTES)
        madvise((char *)self->words + KEPT_BYTES, bytes - KEPT_BYTES, MADV_DONTNEED);
    self->slot_count = FIRST_SLOT_COUNT;
}

static void link_value(store *self, uint32_t place)
{
    size_t slot = self->words[place - 1];
    while (self->slots[slot & (self->slot_count - 1)])
        slot++;
    self->slots[slot & (self->slot_count - 1)] = place;
}

static bool grow(store *self)
{
    const uint32_t *old = self->slots;
    size_t old_count = self->slot_count;
    if (!take_table(self, 4 * old_count))
        return false;
    for (size_t slot = 0; slot < old_count; slot++) {
        if (old[slot])
            link_value(self, old[slot]);
    }
    return true;
}

void *store_take(store *self, size_t bytes)
{
    size_t start = self->used_words, end = start + (bytes + sizeof *self->words - 1) / sizeof *self->words;
    if (end > self->word_count)
        return NULL;
    self->used_words = end;
    return self->words + start;
}

void *store_add(store *self, uint64_t fingerprint, size_t bytes)
{
    /* A sparse table, because each collision costs a cache miss. */
    bool has_slot = 4 * self->filled_slots < self->slot_count || grow(self);
    uint64_t *entry = has_slot ? store_take(self, sizeof *entry + bytes) : NULL;
    if (!entry)
        return NULL;
    *entry++ = fingerprint;
    self->filled_slots++;
    link_value(self, (uint32_t)(entry - self->words));
    return entry;
}

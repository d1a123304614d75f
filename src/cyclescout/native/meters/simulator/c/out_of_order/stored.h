/* For each byte of memory, the cycle from which a load can have the last value stored there. */
#ifndef STORED_H
#define STORED_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum { STORED_PAGE_SHIFT = 16, STORED_PAGE_BYTES = 1 << STORED_PAGE_SHIFT, STORED_PAGES = 1 << (32 - STORED_PAGE_SHIFT) };

typedef struct {
    uint64_t *pages[STORED_PAGES]; /* null until something is stored there */
} stored_times;

/* A page has a few bytes to spare. They take the end of a misaligned access, which the next page then misses. */
enum { MAX_ACCESS_BYTES = 8 };

static inline uint64_t stored_at(const stored_times *self, uint32_t address, unsigned size_bytes)
{
    const uint64_t *page = self->pages[address >> STORED_PAGE_SHIFT];
    uint64_t latest = 0;
    for (unsigned byte = 0; page && byte < size_bytes; byte++) {
        uint64_t cycle = page[address % STORED_PAGE_BYTES + byte];
        latest = cycle > latest ? cycle : latest;
    }
    return latest;
}

/* False if there is no memory to note it in. */
static inline bool note_store(stored_times *self, uint32_t address, unsigned size_bytes, uint64_t cycle)
{
    uint64_t **page = &self->pages[address >> STORED_PAGE_SHIFT];
    if (!*page && !(*page = calloc(STORED_PAGE_BYTES + MAX_ACCESS_BYTES, sizeof **page)))
        return false;
    for (uint64_t *byte = *page + address % STORED_PAGE_BYTES; size_bytes; size_bytes--)
        *byte++ = cycle;
    return true;
}

#endif

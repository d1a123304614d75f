/* Two levels of caches that do not block, the memory behind them, and the S-box caches beside them. */
#ifndef HIERARCHY_H
#define HIERARCHY_H

#include <stdbool.h>

#include "../common/cache_shape.h"
#include "calendar.h"

typedef struct {
    cache_shape instructions, data, level2;
    uint32_t level2_latency, latency, bus_cycles;
    bool is_perfect, prefetches;
    bool starts_warm; /* a place that nothing has used yet is taken to hold what is asked of it */
} hierarchy_shape;

typedef struct {
    uint64_t arrives_at;
    uint32_t tag; /* the line's number plus one; 0 in a way that was never used */
    bool is_prefetched;
} cache_line;

typedef struct {
    cache_shape shape;
    cache_line *lines; /* each set's, the last used first */
} timed_cache;

enum { SBOX_TABLE_SHIFT = 10, SBOX_SECTOR_SHIFT = 5, SBOX_SECTORS = 1 << (SBOX_TABLE_SHIFT - SBOX_SECTOR_SHIFT) };

/* It holds one table, whose sectors come from the data cache when they are first needed. */
typedef struct {
    uint32_t tag, valid_sectors;
    uint64_t arrives_at[SBOX_SECTORS];
} sbox_cache;

typedef struct {
    hierarchy_shape shape;
    timed_cache instructions, data, level2;
    sbox_cache sboxes[MAX_SBOX_CACHES];
    calendar *calendar;
} hierarchy;

bool hierarchy_open(hierarchy *self, const hierarchy_shape *shape, calendar *bookings);
void hierarchy_close(hierarchy *self);
void hierarchy_empty(hierarchy *self);

/* Each returns the cycle at which the first-level cache has the line, which is `now` on a hit. */
uint64_t hierarchy_fetch(hierarchy *self, uint32_t address, uint64_t now);
uint64_t hierarchy_access(hierarchy *self, uint32_t address, uint64_t now);

/* Where the time of the address's sector is kept. `is_missing` tells the caller to fetch it and to set that time. */
uint64_t *hierarchy_sbox_sector(hierarchy *self, unsigned cache, uint32_t address, bool *is_missing);
void hierarchy_sync_sboxes(hierarchy *self);

#endif

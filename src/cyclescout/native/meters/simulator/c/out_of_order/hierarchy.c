#include "hierarchy.h"

#include <stdlib.h>
#include <string.h>

typedef enum { HIT, FIRST_USE, MISS } lookup;

static size_t cache_bytes(const timed_cache *self)
{
    return (size_t)self->shape.sets * self->shape.ways * sizeof *self->lines;
}

static bool cache_open(timed_cache *self, cache_shape shape)
{
    self->shape = shape;
    return (self->lines = calloc(1, cache_bytes(self) + 1));
}

bool hierarchy_open(hierarchy *self, const hierarchy_shape *shape, calendar *bookings)
{
    self->shape = *shape;
    self->calendar = bookings;
    return cache_open(&self->instructions, shape->instructions) && cache_open(&self->data, shape->data) &&
           cache_open(&self->level2, shape->level2);
}

void hierarchy_close(hierarchy *self)
{
    free(self->instructions.lines);
    free(self->data.lines);
    free(self->level2.lines);
}

void hierarchy_empty(hierarchy *self)
{
    memset(self->instructions.lines, 0, cache_bytes(&self->instructions));
    memset(self->data.lines, 0, cache_bytes(&self->data));
    memset(self->level2.lines, 0, cache_bytes(&self->level2));
    memset(self->sboxes, 0, sizeof self->sboxes);
}

/* Makes the address's line the most recent of its set, and returns it. */
static inline cache_line *cache_use(timed_cache *self, uint32_t address, lookup *found)
{
    uint32_t number = address >> self->shape.line_shift, way = 0;
    cache_line *set = self->lines + number % self->shape.sets * self->shape.ways;
    *found = HIT;
    if (set->tag == number + 1)
        return set;
    while (way + 1 < self->shape.ways && set[way].tag && set[way].tag != number + 1)
        way++;
    cache_line line = set[way];
    if (line.tag != number + 1) {
        *found = line.tag ? MISS : FIRST_USE;
        line = (cache_line){.tag = number + 1};
    }
    for (; way; way--)
        set[way] = set[way - 1];
    *set = line;
    return set;
}

static uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t from_memory(hierarchy *self, uint64_t now)
{
    claim bus = {.unit = MEMORY_BUS, .pool = MEMORY_BUS, .share = self->shape.bus_cycles > 0, .capacity = 1};
    return calendar_book(self->calendar, bus, self->shape.bus_cycles, now) + self->shape.latency;
}

static uint64_t from_level2(hierarchy *self, uint32_t address, uint64_t now)
{
    if (!self->level2.shape.sets)
        return from_memory(self, now);
    lookup found;
    cache_line *line = cache_use(&self->level2, address, &found);
    if (found == MISS || (found == FIRST_USE && !self->shape.starts_warm))
        line->arrives_at = from_memory(self, now);
    return later(line->arrives_at, now + self->shape.level2_latency);
}

/* True if the line had to be asked for. */
static bool fill(hierarchy *self, cache_line *line, lookup found, uint32_t address, uint64_t now)
{
    if (found == FIRST_USE && self->shape.starts_warm) {
        if (self->level2.shape.sets)
            cache_use(&self->level2, address, &found);
        return false;
    }
    if (found != HIT)
        line->arrives_at = from_level2(self, address, now);
    return found != HIT;
}

uint64_t hierarchy_fetch(hierarchy *self, uint32_t address, uint64_t now)
{
    if (!self->instructions.shape.sets)
        return from_level2(self, address, now);
    lookup found;
    cache_line *line = cache_use(&self->instructions, address, &found);
    fill(self, line, found, address, now);
    return later(line->arrives_at, now);
}

static void prefetch(hierarchy *self, uint32_t address, uint64_t now)
{
    lookup found;
    cache_line *line = cache_use(&self->data, address, &found);
    line->is_prefetched |= fill(self, line, found, address, now);
}

uint64_t hierarchy_access(hierarchy *self, uint32_t address, uint64_t now)
{
    if (!self->data.shape.sets)
        return from_level2(self, address, now);
    lookup found;
    cache_line *line = cache_use(&self->data, address, &found);
    if (found == HIT && !line->is_prefetched)
        return later(line->arrives_at, now);
    bool asks_ahead = fill(self, line, found, address, now) || line->is_prefetched;
    uint64_t arrives_at = later(line->arrives_at, now);
    line->is_prefetched = false;
    if (asks_ahead && self->shape.prefetches)
        prefetch(self, address + (1u << self->data.shape.line_shift), now);
    return arrives_at;
}

uint64_t *hierarchy_sbox_sector(hierarchy *self, unsigned cache, uint32_t address, bool *is_missing)
{
    sbox_cache *sbox = &self->sboxes[cache];
    uint32_t tag = (address >> SBOX_TABLE_SHIFT) + 1, sector = (address >> SBOX_SECTOR_SHIFT) % SBOX_SECTORS;
    if (sbox->tag != tag) {
        sbox->valid_sectors = !sbox->tag && self->shape.starts_warm ? UINT32_MAX : 0;
        sbox->tag = tag;
    }
    *is_missing = !(sbox->valid_sectors >> sector & 1);
    sbox->valid_sectors |= 1u << sector;
    return &sbox->arrives_at[sector];
}

void hierarchy_sync_sboxes(hierarchy *self)
{
    for (unsigned cache = 0; cache < MAX_SBOX_CACHES; cache++)
        self->sboxes[cache].valid_sectors = 0;
}

#include "bus.h"

#include <stdlib.h>
#include <string.h>

/* A line has at least four bytes, so an entry is its address with these in the low bits. */
enum { VALID = 1, DIRTY = 2, NO_LINE = 1, RAM_LINE_SHIFT = 2 };

static size_t cache_bytes(const cache *self)
{
    return (size_t)self->shape.sets * self->shape.ways * sizeof *self->entries;
}

static uint32_t *cache_set(const cache *self, uint32_t line)
{
    uint32_t sets = self->shape.sets;
    return self->entries + (sets > 1 ? (line >> self->shape.line_shift) % sets * self->shape.ways : 0);
}

static bool cache_holds(const cache *self, uint32_t line)
{
    const uint32_t *set = cache_set(self, line);
    for (uint32_t way = 0; self->shape.sets && way < self->shape.ways; way++) {
        if ((set[way] & ~(uint32_t)DIRTY) == (line | VALID))
            return true;
    }
    return false;
}

/* Makes the line its set's most recent. True on a hit; on a miss, `evicted` is the entry that made room. */
static bool cache_use(cache *self, uint32_t line, bool dirties, uint32_t *evicted)
{
    uint32_t *set = cache_set(self, line), moving = line | VALID | (dirties ? DIRTY : 0);
    for (uint32_t way = 0; way < self->shape.ways; way++) {
        uint32_t found = set[way];
        set[way] = moving;
        moving = found;
        if ((found & ~(uint32_t)DIRTY) == (line | VALID)) {
            set[0] |= found & DIRTY;
            return true;
        }
        if (!found)
            break;
    }
    *evicted = moving;
    return false;
}

bool bus_open(bus *self, const bus_shape *shape)
{
    self->shape = *shape;
    self->instructions.shape = shape->instruction_cache;
    self->data.shape = shape->data_cache;
    self->instructions.entries = calloc(1, cache_bytes(&self->instructions) + 1);
    self->data.entries = calloc(1, cache_bytes(&self->data) + 1);
    return self->instructions.entries && self->data.entries;
}

void bus_close(bus *self)
{
    free(self->instructions.entries);
    free(self->data.entries);
}

bool bus_add_flash(bus *self, uint32_t start, uint32_t size)
{
    if (self->flash_count == MAX_FLASH_RANGES)
        return false;
    self->flash[self->flash_count].start = start;
    self->flash[self->flash_count++].size = size;
    return true;
}

bool bus_is_flash(const bus *self, uint32_t address)
{
    for (unsigned i = 0; i < self->flash_count; i++) {
        if (address - self->flash[i].start < self->flash[i].size)
            return true;
    }
    return false;
}

void bus_empty_caches(bus *self)
{
    memset(self->instructions.entries, 0, cache_bytes(&self->instructions));
    memset(self->data.entries, 0, cache_bytes(&self->data));
}

void bus_restart(bus *self)
{
    self->current_line = self->prefetched_line = NO_LINE;
    self->prefetched_at = 0;
}

/* For 2^shift bytes: as many reads as the memory's width needs, less the cycle that the instruction already counts. */
static uint32_t transfer(const bus *self, bool is_flash, uint32_t shift)
{
    uint32_t width = is_flash ? self->shape.flash_line_shift : RAM_LINE_SHIFT;
    uint32_t read_cycles = 1 + (is_flash ? self->shape.flash_wait_states : self->shape.ram_wait_states);
    return (read_cycles << (shift > width ? shift - width : 0)) - 1;
}

static uint32_t fetch_line(bus *self, uint32_t line, uint32_t shift, bool is_flash, uint64_t now)
{
    if (line == self->current_line)
        return 0;
    self->current_line = line;
    uint32_t evicted, wait = transfer(self, is_flash, shift), stall = wait;
    if (self->instructions.shape.sets && cache_use(&self->instructions, line, false, &evicted))
        stall = 0;
    else if (line == self->prefetched_line)
        stall = self->prefetched_at > now ? (uint32_t)(self->prefetched_at - now) : 0;
    if (is_flash && self->shape.prefetch) {
        self->prefetched_line = line + (1u << shift);
        self->prefetched_at = now + stall + wait + 1;
    }
    return stall;
}

uint32_t bus_fetch(bus *self, uint32_t address, uint32_t size, uint64_t now)
{
    bool is_flash = bus_is_flash(self, address);
    uint32_t shift = self->instructions.shape.sets ? self->instructions.shape.line_shift
                     : is_flash                    ? self->shape.flash_line_shift
                                                   : RAM_LINE_SHIFT;
    uint32_t first = address >> shift << shift, last = (address + size - 1) >> shift << shift;
    uint32_t stall = fetch_line(self, first, shift, is_flash, now);
    return stall + fetch_line(self, last, shift, is_flash, now + stall);
}

uint32_t bus_move_word(bus *self, uint32_t address, bool is_store, uint64_t now)
{
    bool is_flash = bus_is_flash(self, address);
    uint32_t stall = is_flash ? self->shape.flash_wait_states : self->shape.ram_wait_states;
    if (stall && self->data.shape.sets) {
        uint32_t shift = self->data.shape.line_shift, evicted;
        if (cache_use(&self->data, address >> shift << shift, is_store, &evicted))
            return 0;
        stall = transfer(self, is_flash, shift) + (evicted & DIRTY ? transfer(self, false, shift) + 1 : 0);
    }
    /* The flash has one port, and data goes before a prefetch. A line in the cache is not being read. */
    if (is_flash && stall && self->prefetched_at > now && !cache_holds(&self->instructions, self->prefetched_line))
        self->prefetched_at += stall + 1;
    return stall;
}

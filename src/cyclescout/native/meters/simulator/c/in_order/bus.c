#include "bus.h"

#include <stdlib.h>
#include <string.h>

/* A line has at least four bytes, so an entry is its address with these in the low bits. */
enum { VALID = 1, DIRTY = 2, NO_LINE = 1, RAM_LINE_SHIFT = 2 };
enum { PACKED_TABLE_BYTES = 128 << 10 };

static size_t cache_bytes(const cache *self)
{
    return (size_t)self->shape.sets * self->shape.ways * sizeof *self->entries;
}

/*
 * The library's image holds every variant, so the routines of one program lie far apart, and meet in the sets by chance.
 * Its export has them side by side. So with `packs_flash`, lines take their places in the order of their first use.
 */
static uint32_t *cache_set(cache *self, uint32_t line)
{
    uint32_t sets = self->shape.sets, number = line >> self->shape.line_shift;
    if (sets < 2)
        return self->entries;
    bool is_table = number - self->first_table_line < self->table_lines;
    if (is_table || number < self->image_lines) {
        if (is_table)
            number += self->image_lines - self->first_table_line;
        if (!self->places[number])
            self->places[number] = ++self->places_taken;
        number = self->places[number];
    }
    return self->entries + (sets & (sets - 1) ? number % sets : number & (sets - 1)) * self->shape.ways;
}

static bool cache_holds(cache *self, uint32_t line)
{
    const uint32_t *set = cache_set(self, line);
    for (uint32_t way = 0; self->shape.sets && way < self->shape.ways; way++) {
        if ((set[way] & ~(uint32_t)DIRTY) == (line | VALID))
            return true;
    }
    return false;
}

/* For lines that nobody writes. An empty way is filled first. */
static bool cache_use_at_random(cache *self, uint32_t line)
{
    uint32_t *set = cache_set(self, line), way = 0;
    for (; way < self->shape.ways && set[way]; way++) {
        if (set[way] == (line | VALID))
            return true;
    }
    if (way == self->shape.ways) {
        self->random_state = self->random_state * 1664525u + 1013904223u;
        way = (self->random_state >> 16) % self->shape.ways;
    }
    set[way] = line | VALID;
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

static bool instruction_cache_use(bus *self, uint32_t line)
{
    uint32_t evicted;
    return self->shape.replaces_code_at_random ? cache_use_at_random(&self->instructions, line)
                                               : cache_use(&self->instructions, line, false, &evicted);
}

static bool cache_open(cache *self, cache_shape shape, uint32_t packed_bytes)
{
    self->shape = shape;
    self->image_lines = shape.sets > 1 && packed_bytes ? (packed_bytes >> shape.line_shift) + 1 : 0;
    self->table_lines = self->image_lines ? PACKED_TABLE_BYTES >> shape.line_shift : 0;
    self->entries = calloc(1, cache_bytes(self) + 1);
    self->places = calloc(self->image_lines + self->table_lines + 1, sizeof *self->places);
    return self->entries && self->places;
}

static void cache_empty(cache *self)
{
    memset(self->entries, 0, cache_bytes(self));
    memset(self->places, 0, (self->image_lines + self->table_lines) * sizeof *self->places);
    self->places_taken = self->random_state = 0;
}

bool bus_open(bus *self, const bus_shape *shape)
{
    uint32_t packed_bytes = 0;
    for (unsigned i = 0; shape->packs_flash && i < self->flash_count; i++) {
        uint32_t end = self->flash[i].start + self->flash[i].size;
        packed_bytes = end > packed_bytes ? end : packed_bytes;
    }
    self->shape = *shape;
    return cache_open(&self->instructions, shape->instruction_cache, packed_bytes) &&
           cache_open(&self->data, shape->data_cache, packed_bytes);
}

void bus_close(bus *self)
{
    free(self->instructions.entries);
    free(self->instructions.places);
    free(self->data.entries);
    free(self->data.places);
}

bool bus_add_flash(bus *self, uint32_t start, uint32_t size)
{
    if (self->flash_count == MAX_FLASH_RANGES)
        return false;
    self->flash[self->flash_count].start = start;
    self->flash[self->flash_count++].size = size;
    return true;
}

void bus_set_tables(bus *self, uint32_t start, uint32_t size)
{
    self->tables_start = start;
    self->tables_size = size;
    self->instructions.first_table_line = start >> self->instructions.shape.line_shift;
    self->data.first_table_line = start >> self->data.shape.line_shift;
}

bool bus_is_flash(const bus *self, uint32_t address)
{
    for (unsigned i = 0; i < self->flash_count; i++) {
        if (address - self->flash[i].start < self->flash[i].size)
            return true;
    }
    return address - self->tables_start < self->tables_size;
}

void bus_empty_caches(bus *self)
{
    cache_empty(&self->instructions);
    cache_empty(&self->data);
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
    uint32_t wait = transfer(self, is_flash, shift), stall = wait;
    if (self->instructions.shape.sets && instruction_cache_use(self, line))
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
    if (stall && is_flash && self->shape.caches_constants_with_code) {
        uint32_t shift = self->instructions.shape.line_shift;
        if (instruction_cache_use(self, address >> shift << shift))
            return 0;
        stall = transfer(self, is_flash, shift);
    } else if (stall && self->data.shape.sets) {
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

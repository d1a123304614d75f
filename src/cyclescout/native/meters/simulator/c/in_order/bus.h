/* Flash, RAM and the caches before them. Each function returns the cycles for which the core must wait. */
#ifndef BUS_H
#define BUS_H

#include <stdbool.h>
#include <stdint.h>

#include "../common/cache_shape.h"

typedef struct {
    uint32_t flash_wait_states, flash_line_shift, ram_wait_states;
    bool prefetch, caches_constants_with_code, replaces_code_at_random;
    bool packs_flash; /* see cache_set */
    cache_shape instruction_cache, data_cache;
} bus_shape;

typedef struct {
    cache_shape shape;
    uint32_t *entries; /* each set's, the last used first */
    uint32_t random_state;
    uint32_t *places; /* by line of the image's flash, then of the tables: 0, or which it was to be touched */
    uint32_t image_lines, table_lines, first_table_line, places_taken;
} cache;

enum { MAX_FLASH_RANGES = 64 };

typedef struct {
    bus_shape shape;
    struct {
        uint32_t start, size;
    } flash[MAX_FLASH_RANGES]; /* all else is RAM */
    unsigned flash_count;
    uint32_t tables_start, tables_size; /* the part of a run's arguments that is in flash too */
    cache instructions, data;
    uint32_t current_line, prefetched_line; /* by their addresses */
    uint64_t prefetched_at;
} bus;

/* The flash must have been added. */
bool bus_open(bus *self, const bus_shape *shape);
void bus_close(bus *self);
bool bus_add_flash(bus *self, uint32_t start, uint32_t size);
void bus_set_tables(bus *self, uint32_t start, uint32_t size);
bool bus_is_flash(const bus *self, uint32_t address);

void bus_empty_caches(bus *self);

/* Before a call, whose cycles count from 0. */
void bus_restart(bus *self);

uint32_t bus_fetch(bus *self, uint32_t address, uint32_t size, uint64_t now);
uint32_t bus_move_word(bus *self, uint32_t address, bool is_store, uint64_t now);

#endif

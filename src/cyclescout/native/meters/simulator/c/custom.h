/* Custom instructions. Unicorn runs a NOP in the place of each, and a hook does its work just before. */
#ifndef CUSTOM_H
#define CUSTOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FIELD_COUNT = 4 /* rd, rs1, rs2, rs3 */, REMEMBERED_ENTRIES = 4096 };

/* Changes the fields' values in place. Returns the address to load from, if it loads. */
typedef uint64_t executor(uint64_t *fields, unsigned constant);

/* `MEMORY_USES` in custom.py has the same order. */
enum { NO_MEMORY, LOADS_DATA, LOADS_TABLE, SYNCS_TABLES };

typedef struct {
    uint64_t address;
    executor *execute;                                /* null in an empty slot */
    uint16_t reads[FIELD_COUNT], writes[FIELD_COUNT]; /* Unicorn's numbers; 0 for none */
    uint8_t constant, memory, width_bytes;
} custom_site;

typedef struct {
    custom_site *slots; /* a hash table, at most a quarter full */
    size_t slot_mask;
    uint64_t loaded_from; /* by the last that loaded */
    /* What was read from tables since the last sync, which starts a new epoch. Hardware may still hold it. */
    uint64_t epoch;
    struct table_entry {
        uint64_t address, value, epoch;
    } remembered[REMEMBERED_ENTRIES];
} custom_code;

/* The slot that holds the instruction at this address, or the empty one that would. */
static inline custom_site *custom_slot(const custom_code *self, uint64_t address)
{
    size_t slot = address * 0x9E3779B97F4A7C15u >> 32;
    while (self->slots[slot & self->slot_mask].execute && self->slots[slot & self->slot_mask].address != address)
        slot++;
    return &self->slots[slot & self->slot_mask];
}

#endif

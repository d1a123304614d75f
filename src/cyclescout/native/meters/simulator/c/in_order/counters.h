/*
 * The core's own cycle counters: Arm's DWT and SysTick, and RISC-V's mcycle.
 *
 * Arm's registers are plain memory. Just before a load, the register gets the value that it should have by then. What a
 * store wrote is looked at before the next access, with the time at which it came.
 */
#ifndef COUNTERS_H
#define COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

/* `SYSTEM_START` in memory.py is the same. */
#define SYSTEM_START UINT32_C(0xE0000000)
enum { SYSTEM_BYTES = 0x10000 };

typedef struct {
    uint32_t *registers; /* from SYSTEM_START; null unless they are mapped */
    bool has_dwt;
    uint64_t elapsed;      /* in the calls before this one */
    uint64_t count_offset; /* what the program's writes have added to the count of cycles */
    uint64_t accessed_at;
    uint32_t stored_to, stored_words; /* by that access */
    struct {
        uint32_t control, reload, value; /* as they were then */
    } tick;
} counters;

/* Both run from the start, as if start-up code had switched them on. */
void counters_reset(counters *self);

/* Before a load or a store of registers, `now` cycles into the call. False if we do not model them. */
bool counters_access(counters *self, uint32_t address, uint32_t words, bool is_store, uint64_t now);

uint64_t counters_read(const counters *self, uint64_t now);

/* Sets the bits of the count that `mask` selects. */
void counters_write(counters *self, uint64_t value, uint64_t mask, uint64_t now);

#endif

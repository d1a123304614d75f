/* Which units are busy in which cycle. Instructions book theirs in program order, so the oldest is served first. */
#ifndef CALENDAR_H
#define CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SBOX_CACHES = 4 };

/* `Unit` in out_of_order/engine.py has the same values. Half multipliers are drawn from the pool of whole ones. */
typedef enum {
    ALU,
    MULTIPLIER,
    HALF_MULTIPLIER,
    MEMORY_PORT,
    ROTATOR,
    MEMORY_BUS,
    SBOX_PORT,
    UNITS = SBOX_PORT + MAX_SBOX_CACHES
} unit;

/* It takes `share` of a pool's `capacity`, and `issues` of the issue width. A share of 0 always fits. */
typedef struct {
    uint8_t unit, pool, share, capacity, issues;
} claim;

typedef struct {
    uint8_t used[UNITS], issued;
    uint16_t skip[UNITS]; /* this many cycles after this one are known to have no room either */
} calendar_row;

/* A ring of the cycles before `end`. What is older than the ring counts as full. */
typedef struct {
    calendar_row *rows;
    uint64_t mask, end;
    uint8_t issue_width;
} calendar;

static inline bool has_room(const calendar *self, const calendar_row *row, claim wanted)
{
    return (row->used[wanted.pool] + wanted.share <= wanted.capacity) &
           (row->issued + wanted.issues <= self->issue_width);
}

uint64_t calendar_search(calendar *self, claim wanted, uint32_t held, uint64_t earliest);

/* Books the first cycle from `earliest` at which the unit is free for `held` cycles, and returns it. */
static inline uint64_t calendar_book(calendar *self, claim wanted, uint32_t held, uint64_t earliest)
{
    if (!(wanted.share | wanted.issues))
        return earliest;
    calendar_row *row = &self->rows[earliest & self->mask];
    if (held > 1 || self->end - 1 - earliest > self->mask || !has_room(self, row, wanted))
        return calendar_search(self, wanted, held, earliest);
    row->used[wanted.pool] += wanted.share;
    row->issued += wanted.issues;
    return earliest;
}

#endif

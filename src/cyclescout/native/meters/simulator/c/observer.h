/* What a run shows to someone who sees its branches, its addresses and its timing, but not its data. */
#ifndef OBSERVER_H
#define OBSERVER_H

#include <stdbool.h>
#include <stdint.h>

/* `EVENT_KINDS` in observation.py has the same order. */
typedef enum { BRANCH_EVENT, ADDRESS_EVENT, TIMING_EVENT, EVENT_KINDS } event_kind;

typedef struct {
    uint64_t digest; /* of all events up to this one */
    uint32_t address, kind;
} checkpoint;

/* It keeps event `next_kept`, and then every `stride`-th, so that a second run can close in on a difference. */
typedef struct {
    uint64_t digests[EVENT_KINDS];
    uint64_t events, next_kept, stride, kept, capacity;
    checkpoint *checkpoints;
    bool ignores_addresses;
} observer;

/* SplitMix64's finaliser. Each step is a bijection, so one changed value always changes the digest. */
static inline uint64_t mixed(uint64_t x)
{
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
    x = (x ^ x >> 27) * 0x94D049BB133111EBu;
    return x ^ x >> 31;
}

static inline void observe(observer *self, event_kind kind, uint32_t address, uint32_t value)
{
    if (kind == ADDRESS_EVENT && self->ignores_addresses)
        return;
    uint64_t *digests = self->digests;
    digests[kind] = mixed(digests[kind] + ((uint64_t)address << 32 | value) + 1);
    if (self->events++ == self->next_kept && self->kept < self->capacity) {
        self->checkpoints[self->kept++] = (checkpoint){digests[0] ^ digests[1] ^ digests[2], address, kind};
        self->next_kept += self->stride;
    }
}

#endif

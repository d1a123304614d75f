/*
 * An out-of-order core. Unicorn has already run each block when the core sees it, so one pass in program order can give
 * every instruction the cycles at which it enters the window, issues, completes and retires.
 */
#ifndef CORE_H
#define CORE_H

#include "hierarchy.h"
#include "predictor.h"
#include "stored.h"

/* `Role` in out_of_order/engine.py has the same values. Those from BRANCH on end a block. */
typedef enum { COMPUTE, LOAD, STORE, SBOX, SBOX_SYNC, BRANCH, JUMP, INDIRECT_JUMP } role;

enum { NO_RESULT = 32 /* a register that nothing reads */, MAX_CLASSES = 256 };

/* It is the same for all targets of one instruction set. Its `…_sample` fields index the block's sampled registers. */
typedef struct {
    uint32_t address;
    int32_t offset; /* of its data from the base; negative in a branch that goes back */
    uint32_t site;  /* its place in a profile */
    uint16_t base_sample, result_sample;
    uint8_t sources[4], results[2]; /* an address's base is the first source */
    uint8_t timing_class, role;
    uint8_t size_bytes, sbox_cache;
} operation;

typedef struct {
    uint16_t latency, held;
    claim claim;
} class_cost;

/* A limit of 0 is lifted. */
typedef struct {
    uint32_t fetch_width, fetch_blocks, issue_width, window, load_store_queue;
    uint32_t predictor, predictor_entries, mispredict_penalty;
    uint32_t sbox_caches, calendar_cycles;
    bool waits_for_store_addresses;
    class_cost sbox_cache_cost, costs[MAX_CLASSES];
    hierarchy_shape memory;
} core_shape;

/* When the last few instructions of some kind passed a stage, for a limit on how many may be in it. */
typedef struct {
    uint64_t *cycles;
    uint32_t mask, count, limit;
} history;

typedef struct {
    core_shape shape;
    uint64_t fetched, retired; /* the cycles of the last instruction. They run on from call to call. */
    uint64_t ready[NO_RESULT + 1];
    uint64_t store_addresses_known, stores_done, sboxes_synced;
    uint32_t fetch_line;
    history fetches, taken_jumps, retirements, window, queue;
    calendar calendar;
    predictor predictor;
    hierarchy memory;
    stored_times stored;
} core;

core *core_open(const core_shape *shape);
void core_close(core *self);

/* Empties the caches and the predictor. */
void core_forget(core *self);

/* Lets all that is in flight finish, so that the next instruction finds the core idle. */
void core_drain(core *self);

static inline uint32_t data_address(const operation *each, const uint64_t *samples)
{
    return (uint32_t)samples[each->base_sample] + (uint32_t)each->offset;
}

/* Times a block, after which control went to `next`. False if memory ran out. */
bool core_run(core *self, const operation *first, uint32_t count, const uint64_t *samples, uint32_t fall_through,
              uint32_t next);

#endif

/* Follows Unicorn through the code, and hands each block to the core once it has run. */
#ifndef FOLLOWER_H
#define FOLLOWER_H

#include "../common/blocks.h"
#include "core.h"

enum { MAX_SAMPLES = 2 * MAX_BLOCK_INSTRUCTIONS, BLOCK_BUCKETS = 1 << 12 };

/*
 * A register to read just before the instruction at `address` runs, or at the block's end if none there does. With no
 * register, the instruction is a custom one: it is executed, and the sample is the address that it loaded from.
 */
typedef struct {
    uint32_t address, unicorn_register;
} sample_point;

/* Its operations follow it, then its sample points in order, then one more at the highest address. */
typedef struct {
    uint32_t count, sample_count;
    int32_t routine; /* as in costed_block */
    bool starts_routine, ends_in_call;
    operation operations[];
} described_block;

typedef struct known_block {
    struct known_block *next_in_bucket;
    uint64_t address;
    uint32_t size;
    described_block *described;
} known_block;

/* What one instruction did in a run. `SITE` in out_of_order/profile.py has the same fields. */
typedef struct {
    uint64_t executions, repeats, last_result, result_digest, address_digest;
} site;

/* How a call meets the core. `Arrival` in engine.py has the same values. */
typedef enum { ON_IDLE_CORE, BEHIND_LAST_CALL, UNSEEN_BY_CORE } arrival;

typedef struct {
    core *core;
    arrival arrival;
    const known_block *running;
    uint64_t block_end; /* of the last block entered */
    const sample_point *next_point;
    uint64_t *next_sample;
    account *accounts;
    site *sites; /* null unless the run is profiled */
    uint64_t started_at, idle_instructions;
    int32_t routine;
    bool was_call;
    uint64_t samples[MAX_SAMPLES];
    known_block *buckets[BLOCK_BUCKETS];
} follower;

follower *follower_open(const core_shape *shape);
void follower_close(follower *self);

/* Before a call. Its cycles count from when the last one retired. */
void follower_start(follower *self, account *accounts);

#endif

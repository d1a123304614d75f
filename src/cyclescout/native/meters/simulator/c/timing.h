/* The timing model's side of the simulator. It sees blocks of costed instructions and knows no instruction set. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BLOCK_INSTRUCTIONS = 512 /* where Unicorn cuts a block */, REGISTER_COUNT = 32 };

typedef struct {
    uint32_t reads, writes; /* one bit a register */
    uint16_t cycles, latency, taken_cycles;
} costed_instruction;

typedef struct {
    uint32_t count;
    int32_t routine; /* whom its cycles are charged to; negative in a helper, which its caller pays for */
    costed_instruction instructions[MAX_BLOCK_INSTRUCTIONS];
} costed_block;

/* Decodes and costs the code at an address. False ends the run. */
typedef bool (*describe_block)(uint64_t address, uint32_t size, costed_block *block);

/*
 * An in-order pipeline's future depends only on the block just run and on the results still in flight. Each such
 * state is costed once, and a step links it to a successor, so running a block again costs one comparison.
 */
typedef struct step step;

typedef struct state {
    step *steps;
    struct state *next_in_bucket;
    uint64_t fall_through; /* the address that follows the block */
    int32_t routine;
    uint16_t taken_penalty;
    uint16_t wait[REGISTER_COUNT]; /* cycles until each register can be read */
} state;

struct step {
    uint64_t address;
    state *to;
    uint64_t visits;
    uint32_t cycles; /* the penalty for the branch into the block, then the block */
    uint32_t size;
    step *sibling;
    step *next_made;
    int32_t branch_routine; /* the penalty belongs to the routine that branched */
    uint32_t penalty, instructions;
};

enum { STATE_BUCKETS = 1 << 12 };

typedef struct {
    describe_block describe;
    state start;
    step *steps_made;
    state *buckets[STATE_BUCKETS];
} pipeline;

/* Costs a block on its first entry from this state. Null if the block cannot be timed. */
step *pipeline_add_step(pipeline *model, state *from, uint64_t address, uint32_t size);

/* Adds up the visits since the last call, and returns the instructions that ran. */
uint64_t pipeline_collect(pipeline *model, uint64_t *cycles_by_routine);

void pipeline_free(pipeline *model);

#endif

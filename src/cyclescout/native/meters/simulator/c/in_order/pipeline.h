/*
 * An in-order pipeline's future depends only on the block just run and on the results still in flight. Each such
 * state is costed once, and a step links it to a successor, so running a block again costs one comparison.
 *
 * What depends on data, on caches or on a branch's history is left to a step's probes and to the predictor. It holds
 * or hastens the whole pipeline, so it is simply added.
 */
#ifndef PIPELINE_H
#define PIPELINE_H

#include "../common/blocks.h"
#include "predictor.h"
#include "scoreboard.h"

typedef struct {
    uint32_t count;
    int32_t routine; /* whom its cycles are charged to; negative in a helper, which its caller pays for */
    uint16_t target_stall; /* when it is jumped to */
    bool starts_routine;
    costed_instruction instructions[MAX_BLOCK_INSTRUCTIONS];
} costed_block;

typedef struct step step;

typedef struct state {
    step *steps;
    struct state *next_in_bucket;
    uint64_t fall_through; /* the address that follows the block */
    int32_t routine;
    branch_record *branch, own_branch; /* all states after one branch share the record of the first */
    in_flight left;
} state;

struct step {
    uint64_t address;
    state *to;
    uint64_t visits;
    uint32_t cycles; /* the penalty for the branch into the block, then the block */
    uint32_t size;
    step *sibling;
    branch_record *branch; /* the one into the block, if it is predicted */
    uint64_t misses;
    uint16_t miss_penalty;
    bool is_taken, goes_back, is_call;
    int32_t branch_routine; /* the penalties belong to the routine that branched */
    step *next_made;
    int64_t probed_cycles; /* over all visits */
    uint32_t penalty, instructions, probe_count;
    probe probes[];
};

enum { STATE_BUCKETS = 1 << 12 };

typedef struct {
    describe_block describe;
    pipeline_rules rules;
    branch_predictor predictor;
    state start;
    step *steps_made;
    state *buckets[STATE_BUCKETS];
} pipeline;

/* Costs a block on its first entry from this state. Null if the block cannot be timed. */
step *pipeline_add_step(pipeline *model, state *from, uint64_t address, uint32_t size);

/* Adds the visits since the last call to each routine's account. */
void pipeline_collect(pipeline *model, account *accounts);

void pipeline_forget_branches(pipeline *model);
void pipeline_free(pipeline *model);

#endif

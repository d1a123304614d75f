/* The timing model's side of the simulator. It sees blocks of costed instructions and knows no instruction set. */
#ifndef TIMING_H
#define TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_BLOCK_INSTRUCTIONS = 512 /* where Unicorn cuts a block */, REGISTER_COUNT = 32 };

/* What must be looked at each time an instruction runs. `Check` in engine.py has the same values. */
enum {
    FETCHES = 1, LOADS = 2, STORES = 4, MULTIPLIES = 8, DIVIDES = 16, SIGNED = 32, MAY_SKIP = 64,
    WIDE = 128 /* its operands have 64 bits */, CUSTOM_ADDRESS = 256 /* its own hook has formed it */
};

typedef struct {
    uint32_t address;
    uint32_t offset;       /* of its data, beyond the registers */
    uint32_t cycles_left;  /* from its start to the end of its block */
    uint16_t registers[2]; /* Unicorn's numbers for base and index, or for the operands; 0 for none */
    uint16_t cycles, fastest;
    uint16_t ram_conflict, checks;
    uint8_t size, shift, words;
} probe;

/* `Trait` in engine.py has the same values. */
enum { SINGLE_LOAD = 1, NARROW = 2, COMPUTES = 4, CALLS = 8 };

typedef struct {
    uint32_t reads, writes, address_reads; /* one bit a register */
    uint16_t cycles, pipelined_cycles, taken_penalty, address_stall;
    uint16_t result_delay, multiplier_delay; /* beyond its own cycles */
    uint8_t traits;
    uint8_t overlaps; /* the traits of an instruction before it that let it take pipelined_cycles */
    bool multiplies;
    probe probe;
} costed_instruction;

typedef struct {
    uint32_t count;
    int32_t routine; /* whom its cycles are charged to; negative in a helper, which its caller pays for */
    uint16_t target_stall; /* when it is jumped to */
    bool starts_routine;
    costed_instruction instructions[MAX_BLOCK_INSTRUCTIONS];
} costed_block;

/* Writes the code at an address as its timing model's kind of block. False ends the run. */
typedef bool (*describe_block)(uint64_t address, uint32_t size, void *block);

/*
 * An in-order pipeline's future depends only on the block just run and on the results still in flight. Each such
 * state is costed once, and a step links it to a successor, so running a block again costs one comparison.
 *
 * What depends on data, or on caches, is left to a step's probes. It holds or hastens the whole pipeline, so it is
 * simply added.
 */
typedef struct step step;

typedef struct {
    uint64_t fall_through; /* the address that follows the block */
    int32_t routine;
    uint32_t last_writes, last_traits;
    uint16_t taken_penalty, multiplier_wait;
    uint16_t wait[REGISTER_COUNT]; /* cycles until each register can be read */
} in_flight;

_Static_assert(sizeof(in_flight) == 24 + 2 * REGISTER_COUNT, "it is compared as bytes, so it may have no padding");

typedef struct state {
    step *steps;
    struct state *next_in_bucket;
    in_flight left;
} state;

struct step {
    uint64_t address;
    state *to;
    uint64_t visits;
    uint32_t cycles; /* the penalty for the branch into the block, then the block */
    uint32_t size;
    step *sibling;
    step *next_made;
    int64_t probed_cycles;  /* over all visits */
    int32_t branch_routine; /* the penalty belongs to the routine that branched */
    uint32_t penalty, instructions, probe_count;
    bool is_call;
    probe probes[];
};

enum { STATE_BUCKETS = 1 << 12 };

typedef struct {
    describe_block describe;
    state start;
    step *steps_made;
    state *buckets[STATE_BUCKETS];
} pipeline;

typedef struct {
    uint64_t cycles, instructions, calls;
} account;

/* Costs a block on its first entry from this state. Null if the block cannot be timed. */
step *pipeline_add_step(pipeline *model, state *from, uint64_t address, uint32_t size);

/* Adds the visits since the last call to each routine's account. */
void pipeline_collect(pipeline *model, account *accounts);

void pipeline_free(pipeline *model);

/* The cycles of a multiplication or division that may end early. */
uint32_t operand_cycles(const probe *instruction, uint64_t a, uint64_t b);

#endif

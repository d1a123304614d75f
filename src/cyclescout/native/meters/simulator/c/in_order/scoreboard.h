/* When each instruction of a straight block starts. It sees costed instructions and knows no instruction set. */
#ifndef SCOREBOARD_H
#define SCOREBOARD_H

#include <stdbool.h>

#include "probe.h"

enum { REGISTER_COUNT = 64 };

/* `Trait` in engine.py has the same values. */
enum {
    SINGLE_LOAD = 1, NARROW = 2, COMPUTES = 4, CALLS = 8, READS_MEMORY = 16,
    PLAIN_STORE = 32 /* of one register, at a constant offset */, INDEXED_STORE = 64, RETURNS = 128,
    STRADDLES = 256 /* it lies across two words */, USES_MULTIPLIER = 512,
    MAY_LEAD = 1024, MAY_FOLLOW = 2048 /* in a pair */, MAY_RUN_EARLY = 4096,
    BRANCHES = 8192 /* on a condition */, GOES_BACK = 16384
};

/* Any other `bank` is twice a number for the load's base, plus 1 if the word is an odd one from there. */
enum { NO_BANK, UNKNOWN_BANK };

/* Each mask has one bit a register. */
typedef struct {
    uint64_t reads, early_reads, late_reads; /* by when it needs them */
    uint64_t address_reads, condition_reads;
    uint64_t writes, prompt_writes /* those among them that result_delay does not hold back */, flag_writes;
    uint16_t cycles, pipelined_cycles, taken_penalty, late_by;
    uint16_t result_delay, multiplier_delay; /* beyond its own cycles */
    uint16_t traits;
    uint16_t overlaps; /* the traits of an instruction before it that let it take pipelined_cycles */
    uint16_t units;    /* two that share one cannot pair */
    uint8_t bank;
    probe probe;
} costed_instruction;

/* The target's `[pipeline]`, `[forwarding]`, `[pairing]` and `[predictor]` describe these. */
typedef struct {
    uint16_t address_stall, fetch_queue_stall, load_after_store_stall, write_back_stall, return_stall;
    uint16_t early_operands, load_to_multiplier, flags_stall;
    uint16_t miss_penalty, early_miss_penalty, early_flags;
    uint16_t lookback; /* for how many cycles after a result is ready any of these rules can ask about it */
} pipeline_rules;

/* All that the instructions so far mean to those that follow. */
typedef struct {
    uint64_t last_writes;
    uint64_t loaded; /* the registers whose last writer was a load */
    uint16_t last_traits, last_units, last_bank;
    uint16_t recent_accesses; /* bit n: n + 1 instructions back was one, and all since straddled without a stall */
    uint16_t taken_penalty, miss_penalty, multiplier_wait;
    uint16_t splits_next_loads;
    uint16_t wait[REGISTER_COUNT]; /* cycles until each register can be read, from `lookback` cycles ago */
} in_flight;

_Static_assert(sizeof(in_flight) == 32 + 2 * REGISTER_COUNT, "it is compared as bytes, so it may have no padding");

/*
 * Runs the instructions after `idle_cycles`, and returns the cycles until another could start alone. `left` goes from
 * what came before them to what they leave, and each probe learns when its instruction starts.
 */
uint32_t schedule(const pipeline_rules *rules, costed_instruction *instructions, uint32_t count, uint32_t idle_cycles,
                  in_flight *left);

#endif

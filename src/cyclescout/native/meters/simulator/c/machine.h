/* One simulated core: Unicorn executes, and the hooks count. */
#ifndef MACHINE_H
#define MACHINE_H

#include <unicorn/unicorn.h>

#include "call_tree.h"
#include "custom.h"
#include "in_order/bus.h"
#include "in_order/counters.h"
#include "in_order/pipeline.h"
#include "observer.h"
#include "out_of_order/follower.h"

enum { MAX_REGIONS = 64 };

/* `Ending` in engine.py has the same values. */
typedef enum { RETURNED, RUNAWAY, UNTIMED, BAD_READ, BAD_WRITE, BAD_FETCH, TRAPPED, STALE_TABLE, OUT_OF_MEMORY } ending;

typedef struct {
    state *current;
    uint64_t cycles, cycle_limit;
    uint64_t pacer, last_paced, longest_gap; /* a function's address, and the cycles at and between its calls */
    step *running;
    const probe *next_probe, *probes_end; /* of the running block */
    observer *observer;
    call_tree *calls;
    uc_engine *engine;
    ending ending;
    uint64_t fault_address;
    uint32_t last_access; /* the address of the last load or store that was probed */
    struct {
        uint64_t start, size;
        const uint8_t *memory;
        uint32_t permissions;
    } regions[MAX_REGIONS];
    unsigned region_count;
    bus bus;
    counters counters;
    pipeline model;
    custom_code custom;
    struct {
        uint32_t start, size;
        const uint32_t *origins;
        uc_cb_hookcode_t on_true_block;
    } detours; /* see detours.py */
    follower *follower; /* on an out-of-order core, in place of the bus and the pipeline */
} machine;

static inline void stop(machine *self, ending why)
{
    if (self->ending == RETURNED)
        self->ending = why;
    uc_emu_stop(self->engine);
}

static inline void end_gap(machine *self)
{
    uint64_t gap = self->cycles - self->last_paced;
    self->longest_gap = gap > self->longest_gap ? gap : self->longest_gap;
    self->last_paced = self->cycles;
}

/* What both timing models do as a block starts. */
static inline void note_block(machine *self, uint64_t address)
{
    if (__builtin_expect(address == self->pacer, 0))
        end_gap(self);
    if (__builtin_expect(self->calls != NULL, 0) && !call_tree_enter(self->calls, self->engine, address))
        stop(self, OUT_OF_MEMORY);
}

void execute_custom(machine *self, const custom_site *site);

/* Executes the custom instruction at this address, if there is one. */
static inline bool run_custom(machine *self, uint64_t address)
{
    const custom_site *site = custom_slot(&self->custom, address);
    if (site->execute)
        execute_custom(self, site);
    return site->execute;
}

/* Enough for a core whose blocks have no probes, without a predictor and with one. */
void on_block(uc_engine *engine, uint64_t address, uint32_t size, void *context);
void on_predicted_block(uc_engine *engine, uint64_t address, uint32_t size, void *context);

void on_probed_block(uc_engine *engine, uint64_t address, uint32_t size, void *context);
void on_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context);

/* These turn the addresses of detours back, and call the ones above. */
void on_detoured_block(uc_engine *engine, uint64_t address, uint32_t size, void *context);
void on_detoured_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context);

/* The probes that are left when a block ends belong to instructions that were skipped. */
void finish_block(machine *self);

/* The same for an out-of-order core. */
void on_followed_block(uc_engine *engine, uint64_t address, uint32_t size, void *context);
void on_followed_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context);
void finish_followed_block(machine *self, uint64_t next);

#endif

/* What runs between the instructions of an out-of-order core. */
#include <stdlib.h>

#include "machine.h"

/*
 * With its limits lifted, a core can run an endless loop in no time at all. A run is stopped after this many
 * instructions in one cycle, or sooner where its cycle limit is small.
 */
#define MAX_IDLE_INSTRUCTIONS UINT64_C(1000000000)
enum { IDLE_INSTRUCTIONS_PER_CYCLE_OF_LIMIT = 1000 };

static const sample_point no_more_points = {.address = UINT32_MAX};

static const sample_point *points_of(const described_block *block)
{
    return (const sample_point *)(block->operations + block->count);
}

__attribute__((noinline)) static known_block *learn_block(machine *self, known_block **bucket, uint64_t address,
                                                          uint32_t size)
{
    size_t most_bytes =
        sizeof(described_block) + MAX_BLOCK_INSTRUCTIONS * sizeof(operation) + (MAX_SAMPLES + 1) * sizeof(sample_point);
    known_block *made = malloc(sizeof *made);
    described_block *described = malloc(most_bytes);
    if (!made || !described || !self->model.describe(address, size, described)) {
        stop(self, made && described ? UNTIMED : OUT_OF_MEMORY);
        free(made);
        free(described);
        return NULL;
    }
    size_t used_bytes = (size_t)((const char *)(points_of(described) + described->sample_count + 1) - (char *)described);
    described_block *shrunk = realloc(described, used_bytes);
    *made = (known_block){*bucket, address, size, shrunk ? shrunk : described};
    return *bucket = made;
}

__attribute__((noinline)) static void take_samples(machine *self, uint64_t address)
{
    follower *following = self->follower;
    for (; following->next_point->address <= address; following->next_point++) {
        uint64_t *sample = following->next_sample++;
        if (following->next_point->unicorn_register) {
            *sample = 0;
            uc_reg_read(self->engine, (int)following->next_point->unicorn_register, sample);
        } else {
            run_custom(self, following->next_point->address);
            *sample = self->custom.loaded_from;
        }
    }
}

static bool moves_data(const operation *each)
{
    return each->role >= LOAD && each->role <= SBOX;
}

static void profile(follower *self, const described_block *block)
{
    for (const operation *each = block->operations; each != block->operations + block->count; each++) {
        site *own = &self->sites[each->site];
        if (each->results[0] != NO_RESULT) {
            uint64_t result = self->samples[each->result_sample];
            own->repeats += own->executions && result == own->last_result;
            own->last_result = result;
            own->result_digest = mixed(own->result_digest + result + 1);
        }
        if (moves_data(each))
            own->address_digest = mixed(own->address_digest + data_address(each, self->samples) + 1);
        own->executions++;
    }
}

static void show(observer *watching, const described_block *block, const uint64_t *samples, uint32_t end, uint32_t next)
{
    for (const operation *each = block->operations; each != block->operations + block->count; each++) {
        if (moves_data(each))
            observe(watching, ADDRESS_EVENT, each->address, data_address(each, samples));
    }
    observe(watching, BRANCH_EVENT, end - 1, next);
}

/* A routine pays for the cycles by which its instructions put off retirement. */
static void charge(follower *self, const described_block *block, uint64_t cycles)
{
    bool is_call = block->starts_routine && (self->was_call || block->routine != self->routine);
    self->routine = block->routine < 0 ? self->routine : block->routine;
    self->was_call = block->ends_in_call;
    account *own = &self->accounts[self->routine];
    own->cycles += cycles;
    own->instructions += block->count;
    own->calls += is_call;
    self->idle_instructions = cycles ? 0 : self->idle_instructions + block->count;
}

static bool has_run_away(const machine *self)
{
    uint64_t idle = self->follower->idle_instructions;
    return self->cycles > self->cycle_limit || idle > MAX_IDLE_INSTRUCTIONS ||
           idle / IDLE_INSTRUCTIONS_PER_CYCLE_OF_LIMIT > self->cycle_limit;
}

void finish_followed_block(machine *self, uint64_t next)
{
    follower *following = self->follower;
    const known_block *running = following->running;
    following->running = NULL;
    if (!running || self->ending != RETURNED)
        return;
    const described_block *block = running->described;
    uint32_t end = (uint32_t)following->block_end;
    if (following->sites) {
        take_samples(self, end);
        profile(following, block);
    }
    if (self->observer)
        show(self->observer, block, following->samples, end, (uint32_t)next);
    if (following->arrival != UNSEEN_BY_CORE &&
        !core_run(following->core, block->operations, block->count, following->samples, end, (uint32_t)next))
        stop(self, OUT_OF_MEMORY);
    uint64_t cycles = following->core->retired - following->started_at;
    charge(following, block, cycles - self->cycles);
    self->cycles = cycles;
    if (has_run_away(self))
        stop(self, RUNAWAY);
}

void on_followed_block(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine;
    machine *self = context;
    follower *following = self->follower;
    finish_followed_block(self, address);
    note_block(self, address);
    known_block **bucket = &following->buckets[(address >> 2) % BLOCK_BUCKETS], *block = *bucket;
    while (block && (block->address != address || block->size != size))
        block = block->next_in_bucket;
    following->running = block = block ? block : learn_block(self, bucket, address, size);
    following->block_end = address + size;
    following->next_point = block ? points_of(block->described) : &no_more_points;
    following->next_sample = following->samples;
}

void on_followed_instruction(uc_engine *engine, uint64_t address, uint32_t size, void *context)
{
    (void)engine, (void)size;
    machine *self = context;
    if (self->follower->next_point->address <= address)
        take_samples(self, address);
}

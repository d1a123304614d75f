/* A single-issue pipeline with forwarding: an instruction starts once the last has left and its operands are ready. */
#include <stdlib.h>
#include <string.h>

#include "timing.h"

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/*
 * Runs the block on the scoreboard from cycle `now`, and returns the cycle at which the next one could start. `left`
 * goes from what the last block left to what this one does, and each probe learns when its instruction starts.
 */
static uint32_t schedule(costed_block *block, uint32_t now, in_flight *left)
{
    uint32_t ready[REGISTER_COUNT], multiplier_ready = left->multiplier_wait, starts[MAX_BLOCK_INSTRUCTIONS];
    for (unsigned r = 0; r < REGISTER_COUNT; r++)
        ready[r] = left->wait[r];

    for (uint32_t i = 0; i < block->count; i++) {
        costed_instruction *instruction = &block->instructions[i];
        uint32_t cycles = instruction->cycles;
        starts[i] = now;
        if (left->last_writes & instruction->address_reads)
            now += left->last_traits & COMPUTES ? instruction->address_stall : 0;
        else if (left->last_traits & instruction->overlaps)
            cycles = instruction->pipelined_cycles;
        for (unsigned r = 0; r < REGISTER_COUNT; r++)
            now = instruction->reads >> r & 1 ? later(now, ready[r]) : now;
        if (instruction->multiplies)
            now = later(now, multiplier_ready);

        now += cycles;
        for (unsigned r = 0; r < REGISTER_COUNT; r++)
            ready[r] = instruction->writes >> r & 1 ? now + instruction->result_delay : ready[r];
        if (instruction->multiplies)
            multiplier_ready = now + instruction->multiplier_delay;
        instruction->probe.cycles = (uint16_t)cycles;
        left->last_writes = instruction->writes;
        left->last_traits = instruction->traits;
        left->taken_penalty = instruction->taken_penalty;
    }

    for (uint32_t i = 0; i < block->count; i++)
        block->instructions[i].probe.cycles_left = now - starts[i];
    for (unsigned r = 0; r < REGISTER_COUNT; r++)
        left->wait[r] = (uint16_t)(later(ready[r], now) - now);
    left->multiplier_wait = (uint16_t)(later(multiplier_ready, now) - now);
    return now;
}

static state *intern(pipeline *model, const in_flight *left)
{
    state **bucket = &model->buckets[(left->fall_through >> 1) % STATE_BUCKETS];
    for (state *known = *bucket; known; known = known->next_in_bucket) {
        if (!memcmp(&known->left, left, sizeof *left))
            return known;
    }
    state *made = malloc(sizeof *made);
    if (made) {
        *made = (state){.left = *left, .next_in_bucket = *bucket};
        *bucket = made;
    }
    return made;
}

step *pipeline_add_step(pipeline *model, state *from, uint64_t address, uint32_t size)
{
    costed_block block;
    if (!model->describe(address, size, &block))
        return NULL;

    in_flight left = from->left;
    bool is_call = block.starts_routine && ((left.last_traits & CALLS) || block.routine != left.routine);
    uint32_t penalty = 0;
    if (address != left.fall_through && from != &model->start) {
        penalty = (uint32_t)left.taken_penalty + block.target_stall;
        left.last_writes = left.last_traits = 0;
    }
    uint32_t cycles = schedule(&block, penalty, &left), probe_count = 0;
    left.fall_through = address + size;
    left.routine = block.routine < 0 ? left.routine : block.routine;
    for (uint32_t i = 0; i < block.count; i++)
        probe_count += block.instructions[i].probe.checks != 0;

    state *to = intern(model, &left);
    step *made = to ? malloc(sizeof *made + probe_count * sizeof(probe)) : NULL;
    if (!made)
        return NULL;
    *made = (step){
        .address = address, .size = size, .to = to, .cycles = cycles, .penalty = penalty, .instructions = block.count,
        .branch_routine = from->left.routine, .is_call = is_call, .sibling = from->steps,
        .next_made = model->steps_made,
    };
    for (uint32_t i = 0; i < block.count; i++) {
        if (block.instructions[i].probe.checks)
            made->probes[made->probe_count++] = block.instructions[i].probe;
    }
    return from->steps = model->steps_made = made;
}

void pipeline_collect(pipeline *model, account *accounts)
{
    for (step *each = model->steps_made; each; each = each->next_made) {
        if (!each->visits)
            continue;
        account *own = &accounts[each->to->left.routine];
        accounts[each->branch_routine].cycles += each->visits * each->penalty;
        own->cycles += each->visits * (each->cycles - each->penalty) + (uint64_t)each->probed_cycles;
        own->instructions += each->visits * each->instructions;
        own->calls += each->visits * each->is_call;
        each->visits = 0;
        each->probed_cycles = 0;
    }
}

void pipeline_free(pipeline *model)
{
    for (step *each = model->steps_made, *next; each; each = next) {
        next = each->next_made;
        free(each);
    }
    for (unsigned i = 0; i < STATE_BUCKETS; i++) {
        for (state *each = model->buckets[i], *next; each; each = next) {
            next = each->next_in_bucket;
            free(each);
        }
    }
}

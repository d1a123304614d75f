#include "pipeline.h"

#include <stdlib.h>
#include <string.h>

static state *intern(pipeline *model, uint64_t fall_through, int32_t routine, const in_flight *left)
{
    state **bucket = &model->buckets[(fall_through >> 1) % STATE_BUCKETS];
    branch_record *branch = NULL;
    for (state *known = *bucket; known; known = known->next_in_bucket) {
        if (known->fall_through != fall_through)
            continue;
        if (known->routine == routine && !memcmp(&known->left, left, sizeof *left))
            return known;
        branch = known->branch;
    }
    state *made = malloc(sizeof *made);
    if (made) {
        *made = (state){.fall_through = fall_through, .routine = routine, .left = *left, .next_in_bucket = *bucket};
        made->branch = branch ? branch : &made->own_branch;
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
    bool is_taken = address != from->fall_through && from != &model->start;
    uint32_t penalty = 0;
    if (is_taken) {
        penalty = (uint32_t)left.taken_penalty + block.target_stall;
        left.last_writes = left.last_traits = left.recent_accesses = 0;
    }
    uint32_t cycles = schedule(&model->rules, block.instructions, block.count, penalty, &left), probe_count = 0;
    for (uint32_t i = 0; i < block.count; i++)
        probe_count += block.instructions[i].probe.checks != 0;

    state *to = intern(model, address + size, block.routine < 0 ? from->routine : block.routine, &left);
    step *made = to ? malloc(sizeof *made + probe_count * sizeof(probe)) : NULL;
    if (!made)
        return NULL;
    *made = (step){
        .address = address, .size = size, .to = to, .cycles = cycles, .penalty = penalty, .instructions = block.count,
        .branch = from->left.last_traits & BRANCHES ? from->branch : NULL, .miss_penalty = from->left.miss_penalty,
        .is_taken = is_taken, .goes_back = from->left.last_traits & GOES_BACK, .branch_routine = from->routine,
        .is_call = block.starts_routine && ((from->left.last_traits & CALLS) || block.routine != from->routine),
        .sibling = from->steps, .next_made = model->steps_made,
    };
    for (uint32_t i = 0; i < block.count; i++) {
        if (block.instructions[i].probe.checks)
            made->probes[made->probe_count++] = block.instructions[i].probe;
    }
    /* A fetch needs no register, so it can wait for the next probe that does, or for the end of the block. */
    for (uint32_t i = probe_count, due = UINT32_MAX; i--;)
        made->probes[i].due = due = made->probes[i].checks == FETCHES ? due : made->probes[i].address;
    return from->steps = model->steps_made = made;
}

void pipeline_collect(pipeline *model, account *accounts)
{
    for (step *made = model->steps_made; made; made = made->next_made) {
        if (!made->visits)
            continue;
        account *own = &accounts[made->to->routine];
        accounts[made->branch_routine].cycles += made->visits * made->penalty + made->misses * made->miss_penalty;
        own->cycles += made->visits * (made->cycles - made->penalty) + (uint64_t)made->probed_cycles;
        own->instructions += made->visits * made->instructions;
        own->calls += made->visits * made->is_call;
        made->visits = made->misses = 0;
        made->probed_cycles = 0;
    }
}

void pipeline_forget_branches(pipeline *model)
{
    model->predictor.remembered = NULL;
    if (model->predictor.kind != COUNTERS)
        return;
    for (step *made = model->steps_made; made; made = made->next_made) {
        if (made->branch)
            made->branch->count = 0;
    }
}

void pipeline_free(pipeline *model)
{
    for (step *made = model->steps_made, *next; made; made = next) {
        next = made->next_made;
        free(made);
    }
    for (unsigned i = 0; i < STATE_BUCKETS; i++) {
        for (state *known = model->buckets[i], *next; known; known = next) {
            next = known->next_in_bucket;
            free(known);
        }
    }
}

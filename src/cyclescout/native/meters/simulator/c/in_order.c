/* A single-issue pipeline with forwarding: an instruction starts once the last has left and its operands are ready. */
#include <stdlib.h>
#include <string.h>

#include "timing.h"

/* Runs the block on the scoreboard, from cycle `now`, and returns the cycle at which the next one could start. */
static uint32_t schedule(const costed_block *block, uint32_t now, uint32_t ready[REGISTER_COUNT])
{
    for (uint32_t i = 0; i < block->count; i++) {
        const costed_instruction *instruction = &block->instructions[i];
        for (unsigned r = 0; r < REGISTER_COUNT; r++) {
            if ((instruction->reads >> r & 1) && ready[r] > now)
                now = ready[r];
        }
        for (unsigned r = 0; r < REGISTER_COUNT; r++) {
            if (instruction->writes >> r & 1)
                ready[r] = now + instruction->latency;
        }
        now += instruction->cycles;
    }
    return now;
}

static state *intern(pipeline *model, const state *wanted)
{
    state **bucket = &model->buckets[(wanted->fall_through >> 1) % STATE_BUCKETS];
    for (state *known = *bucket; known; known = known->next_in_bucket) {
        if (known->fall_through == wanted->fall_through && known->routine == wanted->routine &&
            known->taken_penalty == wanted->taken_penalty && !memcmp(known->wait, wanted->wait, sizeof known->wait))
            return known;
    }
    state *made = malloc(sizeof *made);
    if (made) {
        *made = *wanted;
        made->next_in_bucket = *bucket;
        *bucket = made;
    }
    return made;
}

step *pipeline_add_step(pipeline *model, state *from, uint64_t address, uint32_t size)
{
    costed_block block;
    if (!model->describe(address, size, &block))
        return NULL;

    uint32_t ready[REGISTER_COUNT];
    for (unsigned r = 0; r < REGISTER_COUNT; r++)
        ready[r] = from->wait[r];
    uint32_t penalty = address == from->fall_through ? 0 : from->taken_penalty;
    uint32_t end = schedule(&block, penalty, ready);

    const costed_instruction *last = &block.instructions[block.count - 1];
    state after = {
        .fall_through = address + size,
        .routine = block.routine < 0 ? from->routine : block.routine,
        .taken_penalty = (uint16_t)(last->taken_cycles - last->cycles),
    };
    for (unsigned r = 0; r < REGISTER_COUNT; r++)
        after.wait[r] = (uint16_t)(ready[r] > end ? ready[r] - end : 0);

    state *to = intern(model, &after);
    step *made = to ? malloc(sizeof *made) : NULL;
    if (!made)
        return NULL;
    *made = (step){
        .address = address, .size = size, .to = to, .cycles = end, .penalty = penalty, .instructions = block.count,
        .branch_routine = from->routine, .sibling = from->steps, .next_made = model->steps_made,
    };
    return from->steps = model->steps_made = made;
}

uint64_t pipeline_collect(pipeline *model, uint64_t *cycles_by_routine)
{
    uint64_t instructions = 0;
    for (step *each = model->steps_made; each; each = each->next_made) {
        cycles_by_routine[each->branch_routine] += each->visits * each->penalty;
        cycles_by_routine[each->to->routine] += each->visits * (each->cycles - each->penalty);
        instructions += each->visits * each->instructions;
        each->visits = 0;
    }
    return instructions;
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

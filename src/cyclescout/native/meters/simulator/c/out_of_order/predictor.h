/* Predicts the way of conditional branches, and the targets of jumps through registers. */
#ifndef PREDICTOR_H
#define PREDICTOR_H

#include <stdbool.h>
#include <stdint.h>

/* `PREDICTORS` in out_of_order/shapes.py has the same order. */
typedef enum { PERFECT, STATIC, BIMODAL, GSHARE } predictor_kind;

enum { UNSEEN, STRONGLY_NOT_TAKEN, WEAKLY_NOT_TAKEN, WEAKLY_TAKEN, STRONGLY_TAKEN };

typedef struct {
    uint32_t target;
    uint8_t counter;
} predictor_entry;

typedef struct {
    predictor_kind kind;
    bool starts_warm; /* an entry that nothing has used yet is taken to be right */
    uint32_t mask, history;
    predictor_entry *entries;
} predictor;

/* Each says whether the prediction was right, and learns the outcome. */
static inline bool predicts_branch(predictor *self, uint32_t address, bool is_backward, bool is_taken)
{
    if (self->kind <= STATIC)
        return self->kind == PERFECT || is_backward == is_taken;
    uint8_t *counter = &self->entries[(address >> 2 ^ self->history) & self->mask].counter;
    if (self->kind == GSHARE)
        self->history = self->history << 1 | is_taken;
    if (*counter == UNSEEN)
        *counter = (self->starts_warm ? is_taken : is_backward) ? WEAKLY_TAKEN : WEAKLY_NOT_TAKEN;
    bool is_right = (*counter >= WEAKLY_TAKEN) == is_taken;
    *counter += is_taken ? *counter < STRONGLY_TAKEN : -(*counter > STRONGLY_NOT_TAKEN);
    return is_right;
}

static inline bool predicts_target(predictor *self, uint32_t address, uint32_t target)
{
    if (self->kind <= STATIC)
        return self->kind == PERFECT;
    uint32_t *last = &self->entries[address >> 2 & self->mask].target;
    bool is_right = *last == target || (!*last && self->starts_warm);
    *last = target;
    return is_right;
}

#endif

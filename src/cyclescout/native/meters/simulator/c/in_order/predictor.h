/* Guesses whether a conditional branch is taken. */
#ifndef IN_ORDER_PREDICTOR_H
#define IN_ORDER_PREDICTOR_H

#include <stdbool.h>
#include <stdint.h>

/* `PREDICTORS` in costs.py has the same order. */
typedef enum { NO_PREDICTOR, LAST_BACKWARD, COUNTERS } guessing_rule;

typedef struct {
    int8_t count; /* from -2 to 1, and 0 when nothing is known; below 0 it goes against its direction's habit */
} branch_record;

typedef struct {
    uint32_t kind;
    const branch_record *remembered;
} branch_predictor;

/* Whether the guess was wrong. It learns the outcome. */
static inline bool mispredicts(branch_predictor *self, branch_record *branch, bool goes_back, bool is_taken)
{
    if (self->kind == LAST_BACKWARD) {
        if (is_taken == (self->remembered == branch))
            return false;
        if (goes_back)
            self->remembered = is_taken ? branch : 0;
        return true;
    }
    bool is_usual = is_taken == goes_back, expects_usual = branch->count >= 0;
    if (is_usual ? branch->count < 1 : branch->count > -2)
        branch->count = (int8_t)(branch->count + (is_usual ? 1 : -1));
    return is_usual != expects_usual;
}

#endif

/* Samples the squarings and multiplications of one power. */
#include "powers.h"

enum { SAMPLED_BITS = 128, FEWEST_MULTIPLICATIONS = 32 };

/* Montgomery's final subtraction comes at random, so its share takes more steps to learn than plain residues need. */
static bool has_enough_samples(const sampled_power *self, size_t bits_done)
{
    bool is_far_enough = self->operands->keeps_base_short || bits_done >= LEAD_IN_BITS + SAMPLED_BITS;
    return is_far_enough && self->multiplications >= FEWEST_MULTIPLICATIONS;
}

bool trace_takes_step(unsigned event, size_t bit)
{
    sampled_power *self = &tracing->shortcuts->power;
    if (!self->has_begun)
        self->first_bit = bit;
    self->has_begun = true;
    size_t bits_done = bit > self->first_bit ? bit - self->first_bit : self->first_bit - bit;
    if (bits_done < LEAD_IN_BITS)
        return true;

    trace_node **link = &self->steps[event];
    if (!*link)
        *link = tree_add_part();
    (*link)->counts[0]++;
    if (bit != self->last_bit && has_enough_samples(self, bits_done))
        self->has_skipped = true;
    if (self->has_skipped)
        return false;
    self->multiplications += bit == self->last_bit;
    self->last_bit = bit;
    tree_enter_root((*link)->linked);
    return true;
}

const uint64_t *value_after_steps(const sampled_power *self)
{
    if (!self->has_skipped)
        return self->value->words;
    if (self->last_bit > self->first_bit)
        return power_value_of(self->operands, 0, self->last_bit + 1)->words;
    return power_value_of(self->operands, self->last_bit, self->operands->exponent_bits)->words;
}

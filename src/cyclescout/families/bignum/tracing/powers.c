/* Samples powers. */
#include "powers.h"

static size_t significant_bytes(const uint32_t *a, size_t limbs)
{
    size_t bytes = limbs * sizeof *a;
    while (bytes && !((const unsigned char *)a)[bytes - 1])
        bytes--;
    return bytes;
}

trace_sharing trace_enter_power(const trace_site *site, const trace_power *power, const trace_span *spans,
                                size_t span_count)
{
    if (!tracing->samples || power->base_limbs > power->limbs || power->limbs > 2 * FAST_MAX_WORDS)
        return trace_enter_shared(site, 0, spans, span_count);
    if (power->is_long) {
        power_value *value = power_value_of(power, 0, power->exponent_bits);
        if (value->recurs)
            return trace_enter_shared(site, 0, spans, span_count);
        /* So many steps average out all but the length of a base that stays short. */
        size_t length = power->keeps_base_short ? significant_bytes(power->base, power->base_limbs) : 0;
        tracing->shortcuts->power = (sampled_power){.operands = power, .value = value, .path = 1 + length};
    } else {
        begin_short_power(site, power);
    }
    /* With no spans it is not kept as shared work. */
    return (trace_sharing){.node = trace_enter(site, 0)};
}

trace_node *trace_rest_of_power(trace_node *own)
{
    const sampled_power *self = &tracing->shortcuts->power;
    if (!self->operands || !self->path)
        return own;
    uint64_t kind = fold((uintptr_t)own->site, (uintptr_t)self->operands->method) + operands_of(self->operands);
    trace_hand_over(own);
    trace_node *root = count_sampled_call(fold(kind, self->path), own->site, 0);
    return root->counts[0] ? NULL : tree_enter_root(root);
}

static void put_result(const sampled_power *self, const trace_site *site)
{
    uint32_t *result = self->operands->result;
    size_t bytes = self->operands->limbs * sizeof *result;
    if (self->has_begun && memcmp(result, value_after_steps(self), bytes))
        fail_in(site);
    memcpy(result, self->value->words, bytes);
}

void trace_leave_power(const trace_sharing *sharing)
{
    trace_leave_shared(sharing);
    sampled_power *self = &tracing->shortcuts->power;
    if (!self->operands)
        return;
    if (self->path)
        put_result(self, sharing->node->site);
    else
        learn_short_power(self);
    self->operands = NULL;
}

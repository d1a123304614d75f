/*
 * Sorts short powers by their path: the shapes of all their kernels' calls. The first method without a cache that
 * meets a base runs it whole, and learns its value and its path.
 *
 * A skipped power leaves nothing in its method's cache. That loses no hit for as long as no value has come twice.
 */
#include "powers.h"

static void note_recurrence(shortcuts *self)
{
    self->values_recur = true;
    if (self->run_with_stale_cache == current_run())
        tracer_fail(SAMPLED_TOO_SOON);
}

/* What the present run has raised with one modulus. */
typedef struct {
    size_t exponent_bits;
    uint64_t bases; /* their fingerprint */
} history;

/* Look-ups take fewer probes in a cache that is not full yet, so until then all earlier bases belong to the path. */
static uint64_t path_with_cache(const trace_power *power, uint64_t own_path)
{
    uint64_t key = fold(operands_of(power), current_run());
    history *past = store_find(&tracing->trees, key);
    if (!past)
        past = tree_add(key, sizeof *past);
    if (past->exponent_bits >= LEAD_IN_BITS)
        return own_path;
    past->exponent_bits += power->exponent_bits;
    return past->bases = fingerprint_of_base(power, past->bases);
}

void begin_short_power(const trace_site *site, const trace_power *power)
{
    shortcuts *self = tracing->shortcuts;
    uint64_t form = fold((uintptr_t)site, power->keeps_base_short);
    uint64_t fingerprint = fingerprint_of_base(power, fold(operands_of(power), form));
    power_value *value = store_find(&tracing->trees, fingerprint);
    if (!value)
        value = tree_add(fingerprint, sizeof *value + power->limbs * sizeof(uint32_t));
    if (value->last_run == current_run())
        note_recurrence(self);
    value->last_run = current_run();

    uint64_t path = value->path;
    if (power->has_cache) {
        path = path_with_cache(power, path);
        if (self->values_recur || !value->path)
            return;
        self->run_with_stale_cache = current_run();
    }
    self->power = (sampled_power){.operands = power, .value = value, .path = path};
    self->path = 0;
    self->has_met_value = false;
}

void learn_short_power(const sampled_power *power)
{
    shortcuts *self = tracing->shortcuts;
    power_value *value = power->value;
    memcpy(value->words, power->operands->result, power->operands->limbs * sizeof(uint32_t));
    value->path = self->path | 1;
    if (self->has_met_value)
        note_recurrence(self);
}

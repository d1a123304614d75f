/* What the files on powers share. */
#ifndef POWERS_H
#define POWERS_H

#include "shortcuts.h"

/* The steps for an exponent's first bits are no samples of others: a short base has yet to grow, a cache to fill. */
enum { LEAD_IN_BITS = 32 };

static inline uint64_t operands_of(const trace_power *power)
{
    return fold((uintptr_t)power->modulus, (uintptr_t)power->exponent);
}

/* Leading zeros do not count, so that a block has one fingerprint whatever the size of blocks. */
static inline uint64_t fingerprint_of_base(const trace_power *power, uint64_t seed)
{
    return fingerprint_of(power->base, length_of(power->base, power->base_limbs) * sizeof *power->base, seed);
}

/* To the exponent's bits from `low` up to `high`. */
power_value *power_value_of(const trace_power *power, size_t low, size_t high);

/* What the steps that it really took must have made. */
const uint64_t *value_after_steps(const sampled_power *self);

/* Begins the shortcuts' `power`, unless this one must run whole. */
void begin_short_power(const trace_site *site, const trace_power *power);

/* Keeps the result and the path of a short power that was new. */
void learn_short_power(const sampled_power *self);

#endif

/*
 * Exponentiation of a residue, in place.
 *
 * The exponent is at least 1. Its `bits` are public, and may count leading zeros. The fixed window and the ladder
 * reveal nothing more of it, given a `select` that does not; the binary method and the sliding window reveal it, and
 * are for public exponents. pk_programs.py says how much scratch each needs.
 */
#ifndef CS_POWER_H
#define CS_POWER_H

#include "ring/ring.h"

typedef struct {
    const cs_limb *value;
    size_t bits;
} cs_exponent;

typedef struct cs_power_method cs_power_method;

typedef void cs_power(cs_limb *x, const cs_exponent *exponent, const cs_power_method *method, const cs_ring *ring,
                      cs_limb *scratch);

struct cs_power_method {
    cs_power *power;
    size_t window_bits;
    cs_select *select;
};

/* The binary method and the ladder do not read `method`, which may be null. */
cs_power cs_power_binary, cs_power_fixed_window, cs_power_sliding_window, cs_power_ladder;

#define CS_POWER_SPANS                                                                                                 \
    CS_RING_SPANS(x, ring->digits, ring), CS_CONSTANT(method), CS_READS(&exponent->bits, 1),                           \
        CS_READS(exponent->value, cs_limbs_for(exponent->bits))

CS_INLINE cs_limb cs_exponent_bit(const cs_exponent *exponent, size_t bit)
{
    return exponent->value[bit / CS_LIMB_BITS] >> bit % CS_LIMB_BITS & 1;
}

CS_INLINE void cs_power_one(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    cs_mp_zero(x, ring->limbs);
    x[0] = 1;
    ring->method->enter(x, ring, scratch);
}

#endif

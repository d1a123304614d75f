/* Modular exponentiation over any multiplier. Its time reveals the exponent. */
#ifndef CS_MODEXP_H
#define CS_MODEXP_H

#include "modmul/modmul.h"

/* A number whose top limb is not zero. */
typedef struct {
    const cs_limb *value;
    size_t limbs;
} cs_number;

/* r = base^exponent mod m, for a base of any length. Scratch: n limbs, then the multiplier's. */
typedef void cs_modexp(cs_limb *r, const cs_limb *base, size_t base_limbs, const cs_number *exponent,
                       const cs_modulus *m, cs_limb *scratch);

cs_modexp cs_modexp_left_to_right;
cs_modexp cs_modexp_right_to_left;

/* Each multiplication evicts one entry of a full cache. After nine a slot, one entry in 8,000 is left. */
#define CS_MODEXP_POWER                                                                                                \
    ((trace_power){r, base, exponent->value, m->value, base_limbs, cs_number_top_bit(exponent) + 1, m->limbs,          \
                   m->multiplier, .has_cache = m->cache.memory,                                                        \
                   .is_long = cs_number_top_bit(exponent) >= 6 * CS_CACHE_SLOTS,                                       \
                   .keeps_base_short = m->multiplier->enter == cs_plain_enter})

/* Stands before a squaring or multiplication for one bit of the exponent. It counts, and the tracer may skip it. */
#ifndef CS_TRACING
#define CS_TRACE_STEP(event, bit) CS_COUNT(event, 1);
#endif

/* All that an exponentiation depends on and changes. */
#define CS_MODEXP_SPANS                                                                                                \
    CS_CONSTANT(m->multiplier), CS_CONSTANT(m->value), CS_CONSTANT(exponent), CS_READS(base, base_limbs),              \
        CS_UPDATES(m->cache.memory, m->cache.memory_limbs), CS_WRITES(r, m->limbs)

CS_INLINE size_t cs_number_top_bit(const cs_number *x)
{
    return x->limbs * CS_LIMB_BITS - 1 - cs_leading_zeros(x->value[x->limbs - 1]);
}

CS_INLINE bool cs_number_bit(const cs_number *x, size_t index)
{
    return x->value[index / CS_LIMB_BITS] >> index % CS_LIMB_BITS & 1;
}

#endif

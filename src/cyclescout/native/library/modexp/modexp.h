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

/* All that an exponentiation depends on and changes, for CS_TRACE_SHARED. */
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

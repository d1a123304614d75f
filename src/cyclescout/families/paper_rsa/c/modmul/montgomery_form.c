/* Into and out of Montgomery's form. */
#include "modmul/modmul.h"

CS_ROUTINE cs_limb *cs_montgomery_prepare(cs_modulus *m, cs_limb *memory)
{
    CS_TRACE((), (whole_digits));
    size_t limbs = (m->multiplier->digit_bits + CS_LIMB_BITS - 1) / CS_LIMB_BITS;
    if (limbs > m->limbs) {
        CS_COUNT(whole_digits, 1);
        limbs = m->limbs;
    }
    cs_mp_negated_inverse(memory, m->value, limbs, memory + limbs);
    m->negated_inverse = memory;
    m->digit_limbs = limbs;
    return memory + limbs;
}

/* Dividing a R directly costs less than computing R^2 mod m and multiplying by it. */
CS_ROUTINE void cs_montgomery_enter(cs_limb *r, const cs_limb *a, size_t an, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (), CS_CONSTANT(m->value), CS_READS(a, an), CS_WRITES(r, m->limbs));
    cs_mp_zero(scratch, m->limbs);
    cs_mp_copy(scratch + m->limbs, a, an);
    cs_mp_remainder(r, scratch, m->limbs + an, &m->divisor);
}

CS_ROUTINE void cs_montgomery_leave_by_reduction(cs_limb *r, const cs_limb *a, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), ());
    size_t n = m->limbs;
    cs_mp_copy(scratch, a, n);
    cs_mp_zero(scratch + n, n);
    m->multiplier->reduce(r, scratch, m, scratch + 2 * n + 1);
}

CS_ROUTINE void cs_montgomery_leave_by_product(cs_limb *r, const cs_limb *a, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_limb *one = scratch;
    cs_mp_zero(one, m->limbs);
    one[0] = 1;
    m->multiplier->multiply(r, a, one, m, scratch + m->limbs);
}

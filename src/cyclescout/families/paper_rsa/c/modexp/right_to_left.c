#include "modexp/modexp.h"

CS_ROUTINE void cs_modexp_right_to_left(cs_limb *r, const cs_limb *base, size_t base_limbs, const cs_number *exponent,
                                        const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE_POWER((trailing_zeros, squarings, multiplications), CS_MODEXP_POWER, CS_MODEXP_SPANS);
    cs_multiply *multiply = m->multiplier->multiply;
    cs_limb *x = scratch, *rest = scratch + m->limbs;
    m->multiplier->enter(x, base, base_limbs, m, rest);
    CS_TRACE_REST_OF_POWER();
    size_t bit = 0;
    for (; !cs_number_bit(exponent, bit); bit++) {
        CS_COUNT(trailing_zeros, 1);
        multiply(x, x, x, m, rest);
    }
    /* Starting from the lowest set bit spares a multiplication by one. */
    cs_mp_copy(r, x, m->limbs);
    for (size_t top = cs_number_top_bit(exponent); bit++ < top;) {
        CS_TRACE_STEP(squarings, bit)
        multiply(x, x, x, m, rest);
        if (cs_number_bit(exponent, bit)) {
            CS_TRACE_STEP(multiplications, bit)
            multiply(r, r, x, m, rest);
        }
    }
    m->multiplier->leave(r, r, m, rest);
}

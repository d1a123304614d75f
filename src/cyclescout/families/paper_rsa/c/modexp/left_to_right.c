#include "modexp/modexp.h"

CS_ROUTINE void cs_modexp_left_to_right(cs_limb *r, const cs_limb *base, size_t base_limbs, const cs_number *exponent,
                                        const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE_POWER((squarings, multiplications), CS_MODEXP_POWER, CS_MODEXP_SPANS);
    cs_multiply *multiply = m->multiplier->multiply;
    cs_limb *x = scratch, *rest = scratch + m->limbs;
    m->multiplier->enter(x, base, base_limbs, m, rest);
    CS_TRACE_REST_OF_POWER();
    cs_mp_copy(r, x, m->limbs);
    for (size_t bit = cs_number_top_bit(exponent); bit--;) {
        CS_TRACE_STEP(squarings, bit)
        multiply(r, r, r, m, rest);
        if (cs_number_bit(exponent, bit)) {
            CS_TRACE_STEP(multiplications, bit)
            multiply(r, r, x, m, rest);
        }
    }
    m->multiplier->leave(r, r, m, rest);
}

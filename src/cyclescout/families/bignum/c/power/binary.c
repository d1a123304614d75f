/* Square and multiply, from the highest bit down. */
#include "power/power.h"

CS_ROUTINE void cs_power_binary(cs_limb *x, const cs_exponent *exponent, const cs_power_method *method,
                                const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (leading_zeros, squarings, multiplications), CS_POWER_SPANS);
    (void)method;
    cs_limb *base = scratch, *rest = base + ring->digits;
    cs_mp_copy(base, x, ring->digits);
    size_t bit = exponent->bits - 1;
    for (; bit && !cs_exponent_bit(exponent, bit); bit--)
        CS_COUNT(leading_zeros, 1);
    while (bit--) {
        CS_COUNT(squarings, 1);
        cs_ring_multiply(x, x, x, ring, rest);
        if (cs_exponent_bit(exponent, bit)) {
            CS_COUNT(multiplications, 1);
            cs_ring_multiply(x, x, base, ring, rest);
        }
    }
}

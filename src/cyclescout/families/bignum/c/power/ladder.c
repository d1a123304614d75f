/* Montgomery's ladder: one multiplication and one squaring for each bit, on two powers whose ratio is the base. */
#include "power/power.h"

CS_ROUTINE void cs_power_ladder(cs_limb *x, const cs_exponent *exponent, const cs_power_method *method,
                                const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (exponent_bits), CS_POWER_SPANS);
    (void)method;
    size_t n = ring->digits;
    cs_limb *other = scratch, *rest = other + n, swapped = 0;
    cs_mp_copy(other, x, n);
    cs_power_one(x, ring, rest);
    CS_COUNT(exponent_bits, exponent->bits);
    CS_ROLLED
    for (size_t bit = exponent->bits; bit--;) {
        cs_limb set = cs_exponent_bit(exponent, bit);
        cs_ct_swap_if(x, other, n, swapped ^ set);
        swapped = set;
        cs_ring_multiply(other, other, x, ring, rest);
        cs_ring_multiply(x, x, x, ring, rest);
    }
    cs_ct_swap_if(x, other, n, swapped);
}

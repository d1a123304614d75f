#include "ring/ring.h"

CS_ROUTINE cs_limb *cs_ring_open(cs_ring *ring, const cs_ring_method *method, const cs_ring_modulus *modulus,
                                 cs_limb *memory)
{
    CS_TRACE((), (short_digits, granules));
    ring->method = method;
    ring->modulus = modulus;
    size_t digits = ring->limbs = cs_ring_limbs(method, modulus);
    if (method->digit_bits < CS_LIMB_BITS) {
        CS_COUNT(short_digits, 1);
        /* Counted up, as many small cores cannot divide. */
        CS_ROLLED
        for (; digits * method->digit_bits < modulus->bits + 2; digits += method->granule)
            CS_COUNT(granules, 1);
    }
    ring->digits = digits;
    return method->prepare(ring, memory + digits);
}

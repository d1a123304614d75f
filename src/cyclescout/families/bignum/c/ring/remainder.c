#include "ring/ring.h"

CS_ROUTINE void cs_ring_remainder(cs_limb *r, const cs_limb *x, size_t x_limbs, size_t shift, const cs_ring *ring,
                                  cs_limb *scratch)
{
    CS_TRACE((), ());
    size_t n = ring->limbs, bits = ring->modulus->bits, x_bits = x_limbs * CS_LIMB_BITS + shift;
    size_t steps = x_bits < bits ? 0 : cs_limbs_for(x_bits - bits + 1), padding = n * CS_LIMB_BITS - bits;
    cs_limb *u = scratch + n;
    cs_ring_divisor divisor;
    cs_ring_prepare_divisor(&divisor, ring, scratch);
    cs_ct_shift(u, n + steps, x, x_limbs, (ptrdiff_t)(shift + padding));
    cs_ring_divide(u, steps, &divisor, ring);
    cs_ct_shift(r, n, u, n, -(ptrdiff_t)padding);
}

/* The whole product, then long division. */
#include "ring/ring.h"

CS_ROUTINE cs_limb *cs_ring_division_prepare(cs_ring *ring, cs_limb *memory)
{
    CS_TRACE((), ());
    cs_ring_prepare_divisor(&ring->divisor, ring, memory);
    return memory + ring->limbs;
}

CS_ROUTINE void cs_ring_division(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_RING_PLAIN_PRODUCT(r, a, b, ring));
    size_t n = ring->limbs;
    ring->method->product(scratch, a, b, n, ring->method, scratch + 2 * n);
    cs_ring_divide(scratch, n, &ring->divisor, ring);
    cs_mp_copy(r, scratch, n);
}

CS_ROUTINE void cs_ring_plain_enter(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), ());
    (void)x;
    (void)ring;
    (void)scratch;
}

/* From a remainder of M to one of the modulus. */
CS_ROUTINE void cs_ring_plain_leave(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_ring_remainder(x, x, ring->limbs, 0, ring, scratch);
}

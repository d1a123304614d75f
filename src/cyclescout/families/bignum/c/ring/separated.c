/* The whole product, then Montgomery's reduction. */
#include "ring/ring.h"

CS_ROUTINE void cs_ring_separated(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_RING_MONTGOMERY_PRODUCT(r, a, b, ring));
    const cs_ring_method *method = ring->method;
    size_t n = ring->digits;
    method->product(scratch, a, b, n, method, scratch + 2 * n);
    method->settle(r, scratch + n, ring->m, n, method->reduce(scratch, ring->m, n, ring->inverse));
}

/* Passes of the product and of Montgomery's reduction in turn, which needs half the scratch. */
#include "ring/ring.h"

CS_ROUTINE void cs_ring_interleaved(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring,
                                    cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_RING_MONTGOMERY_PRODUCT(r, a, b, ring));
    const cs_ring_method *method = ring->method;
    size_t n = ring->digits;
    method->settle(r, scratch + 1, ring->m, n, method->interleave(scratch, a, b, ring->m, n, ring->inverse));
}

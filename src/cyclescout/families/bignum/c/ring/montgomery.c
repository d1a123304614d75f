/* Into and out of Montgomery's form, with 32-bit limbs. */
#include "ring/ring.h"

CS_ROUTINE cs_limb *cs_ring_montgomery_prepare(cs_ring *ring, cs_limb *memory)
{
    CS_TRACE((), ());
    ring->m = ring->modulus->value;
    /* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles that. */
    cs_limb low = ring->m[0], inverse = low;
    for (unsigned bits = 3; bits < CS_LIMB_BITS; bits *= 2)
        inverse *= 2 - low * inverse;
    ring->inverse = 0 - inverse;
    return memory;
}

CS_ROUTINE void cs_ring_montgomery_enter_stored(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_ring_multiply(x, x, ring->modulus->stored, ring, scratch);
}

/* Dividing x R costs no more than dividing R^2 would, and saves the multiplication. */
CS_ROUTINE void cs_ring_montgomery_enter_computed(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (), CS_RING_SPANS(x, ring->limbs, ring));
    cs_ring_remainder(x, x, ring->limbs, ring->digits * ring->method->digit_bits, ring, scratch);
}

CS_ROUTINE cs_limb *cs_ring_montgomery_unscale(const cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), (reductions));
    size_t n = ring->digits;
    if (ring->method->reduce) {
        CS_COUNT(reductions, 1);
        cs_mp_copy(scratch, x, n);
        cs_mp_zero(scratch + n, n);
        ring->method->reduce(scratch, ring->m, n, ring->inverse);
        return scratch + n;
    }
    cs_mp_zero(scratch, n);
    scratch[0] = 1;
    ring->method->interleave(scratch + n, x, scratch, ring->m, n, ring->inverse);
    return scratch + n + 1;
}

CS_ROUTINE void cs_ring_montgomery_leave(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (), CS_RING_SPANS(x, ring->digits, ring));
    cs_ring_reduce_once(x, cs_ring_montgomery_unscale(x, ring, scratch), ring);
}

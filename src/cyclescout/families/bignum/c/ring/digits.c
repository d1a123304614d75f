/* Into and out of Montgomery's form, with digits of fewer than 32 bits. */
#include "ring/ring.h"

CS_INLINE void to_digits(cs_limb *r, const cs_limb *x, const cs_ring *ring)
{
    cs_ct_to_digits(r, ring->digits, x, ring->limbs, ring->method->digit_bits);
}

CS_ROUTINE cs_limb *cs_ring_digits_prepare(cs_ring *ring, cs_limb *memory)
{
    CS_TRACE((), ());
    cs_ring_montgomery_prepare(ring, memory);
    to_digits(memory, ring->m, ring);
    ring->m = memory;
    return memory + ring->digits;
}

CS_ROUTINE void cs_ring_digits_enter_stored(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_mp_copy(scratch, x, ring->limbs);
    to_digits(x, scratch, ring);
    cs_ring_montgomery_enter_stored(x, ring, scratch);
}

CS_ROUTINE void cs_ring_digits_enter_computed(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_ring_montgomery_enter_computed(x, ring, scratch);
    cs_mp_copy(scratch, x, ring->limbs);
    to_digits(x, scratch, ring);
}

CS_ROUTINE void cs_ring_digits_leave(cs_limb *x, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (), CS_RING_SPANS(x, ring->digits, ring));
    const cs_limb *digits = cs_ring_montgomery_unscale(x, ring, scratch);
    cs_ct_from_digits(x, ring->limbs, digits, ring->digits, ring->method->digit_bits);
    cs_ring_reduce_once(x, x, ring);
}

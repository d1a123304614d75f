/*
 * The whole product, then Barrett's reduction with two half products. The estimate of the quotient is low by a few
 * units, and one step of long division takes the place of the usual loop of subtractions.
 */
#include "ring/ring.h"

CS_ROUTINE cs_limb *cs_ring_barrett_prepare_stored(cs_ring *ring, cs_limb *memory)
{
    CS_TRACE((), ());
    ring->reciprocal = ring->modulus->stored;
    return cs_ring_division_prepare(ring, memory);
}

CS_ROUTINE cs_limb *cs_ring_barrett_prepare_computed(cs_ring *ring, cs_limb *memory)
{
    CS_TRACE((), ());
    size_t n = ring->limbs;
    cs_limb *u = cs_ring_division_prepare(ring, memory);
    cs_mp_zero(u, n);
    cs_mp_copy(u + n, ring->divisor.negated, n);
    cs_ring_divide(u, n, &ring->divisor, ring);
    cs_mp_copy(u, u + n, n);
    ring->reciprocal = u;
    return u + n;
}

CS_ROUTINE void cs_ring_barrett(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (passes), CS_RING_PLAIN_PRODUCT(r, a, b, ring));
    const cs_ring_method *method = ring->method;
    const cs_limb *negated = ring->divisor.negated;
    size_t n = ring->limbs, rows = method->rows;
    cs_limb *t = scratch, *guard = t + 2 * n, *q = guard + rows;
    method->product(t, a, b, n, method, guard);

    /* The high half of t's high half times the reciprocal. Each pass leaves out less than one unit. */
    cs_mp_zero(guard, rows);
    CS_ROLLED
    for (size_t i = 0; i < n; i += rows) {
        CS_COUNT(passes, 1);
        method->add_product(guard, ring->reciprocal + n - rows - i, i + rows, t + n + i, rows);
    }
    cs_mp_add(q, q, t + n, n);

    /* t - q M = t + q (2^(32n) - M) - 2^(32n) q, which fits in n + 1 limbs. Each pass overwrites the last of those. */
    cs_limb top = t[n] - q[0];
    CS_ROLLED
    for (size_t i = 0; i < n; i += rows) {
        method->add_product(t + i, negated, n - i, q + i, rows);
        top += t[n] + (i ? q[i] * negated[n - i] : 0);
    }
    t[n] = top;
    cs_ring_divide(t, 1, &ring->divisor, ring);
    cs_mp_copy(r, t, n);
}

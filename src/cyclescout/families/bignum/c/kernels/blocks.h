/*
 * Montgomery's multiplication from the routines of block.h, named by CS_KERNEL. A modulus of one block needs one call.
 * A longer one is multiplied and reduced block by block.
 */
#include "ring/ring.h"

#ifndef CS_BLOCKS_IN_ASSEMBLY
#include "kernels/block_twins.h"
#endif

cs_reduce CS_KERNEL(reduce);
cs_ring_multiplier CS_KERNEL(multiply);

/*
 * Adds x a, once or twice, to n + CS_BLOCK_LIMBS limbs of t. x is one block, and a has n limbs. `first` is a carry into
 * t's second block, and `last` one into its last. Returns the carry out of that.
 */
CS_ROUTINE cs_limb CS_KERNEL(add_row)(cs_limb *t, const cs_limb *x, const cs_limb *a, size_t n, size_t times,
                                      cs_limb first, cs_limb last)
{
    CS_TRACE((n, times), ());
    cs_limb product[2 * CS_BLOCK_LIMBS];
    CS_ROLLED
    for (const cs_limb *end = a + n; a != end; t += CS_BLOCK_LIMBS) {
        CS_KERNEL(block_product)(product, x, a);
        a += CS_BLOCK_LIMBS;
        cs_limb middle = first + CS_KERNEL(accumulate)(t, product, 0) + (a == end ? last : 0);
        first = CS_KERNEL(accumulate)(t + CS_BLOCK_LIMBS, product + CS_BLOCK_LIMBS, middle);
        if (times > 1) {
            middle = CS_KERNEL(accumulate)(t, product, 0);
            first += CS_KERNEL(accumulate)(t + CS_BLOCK_LIMBS, product + CS_BLOCK_LIMBS, middle);
        }
    }
    return first;
}

CS_ROUTINE cs_limb CS_KERNEL(reduce)(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse)
{
    CS_TRACE((n), ());
    if (n == CS_BLOCK_LIMBS)
        return CS_KERNEL(block_reduce)(t, m, inverse);
    cs_limb carry = 0;
    CS_ROLLED
    for (const cs_limb *end = t + n; t != end; t += CS_BLOCK_LIMBS) {
        cs_limb first = CS_KERNEL(block_reduce)(t, m, inverse);
        carry = CS_KERNEL(add_row)(t + CS_BLOCK_LIMBS, t, m + CS_BLOCK_LIMBS, n - CS_BLOCK_LIMBS, 1, first, carry);
    }
    return carry;
}

/* For more than one block. */
CS_ROUTINE void CS_KERNEL(long_multiply)(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring,
                                         cs_limb *t)
{
    size_t n = ring->digits;
    CS_TRACE((n), (squarings));
    CS_COUNT(squarings, a == b);
    if (a == b) {
        CS_ROLLED
        for (size_t i = 0; i < n; i += CS_BLOCK_LIMBS)
            CS_KERNEL(block_square)(t + 2 * i, a + i);
        cs_limb carry = 0;
        CS_ROLLED
        for (size_t next = CS_BLOCK_LIMBS; next < n; next += CS_BLOCK_LIMBS) {
            size_t i = next - CS_BLOCK_LIMBS;
            carry = CS_KERNEL(add_row)(t + i + next, a + i, a + next, n - next, 2, 0, carry);
        }
        /* Now a is used up, so r is free to hold a block of zeros. */
        cs_mp_zero(r, CS_BLOCK_LIMBS);
        CS_KERNEL(accumulate)(t + 2 * n - CS_BLOCK_LIMBS, r, carry);
    } else {
        cs_mp_zero(t, 2 * n);
        CS_ROLLED
        for (size_t i = 0; i < n; i += CS_BLOCK_LIMBS)
            CS_KERNEL(add_row)(t + i, b + i, a, n, 1, 0, 0);
    }
    ring->method->settle(r, t + n, ring->m, n, CS_KERNEL(reduce)(t, ring->m, n, ring->inverse));
}

CS_ROUTINE void CS_KERNEL(multiply)(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring,
                                    cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (long_ones, squarings), CS_RING_MONTGOMERY_PRODUCT(r, a, b, ring));
    if (ring->digits > CS_BLOCK_LIMBS) {
        CS_COUNT(long_ones, 1);
        CS_KERNEL(long_multiply)(r, a, b, ring, scratch);
    } else if (a == b) {
        CS_COUNT(squarings, 1);
        CS_KERNEL(montgomery_square)(r, a, ring->m, ring->inverse);
    } else {
        CS_KERNEL(montgomery_product)(r, a, ring->m, ring->inverse, b);
    }
}

/*
 * Knuth's Algorithm D, with masks in place of its branches. Each quotient limb is estimated with a reciprocal, as in
 * Möller and Granlund, "Improved division by invariant integers".
 */
#include "ring/ring.h"

CS_ROUTINE void cs_ring_prepare_divisor(cs_ring_divisor *divisor, const cs_ring *ring, cs_limb *memory)
{
    size_t n = ring->limbs;
    CS_TRACE((n), ());
    cs_ct_shift(memory, n, ring->modulus->value, n, (ptrdiff_t)(n * CS_LIMB_BITS - ring->modulus->bits));
    cs_limb top = memory[n - 1], carry = 1;
    divisor->negated = memory;
    divisor->top = top;
    divisor->next = memory[n - 2];
    CS_ROLLED
    for (size_t i = 0; i < n; i++)
        memory[i] = cs_add_carrying(cs_opaque(~memory[i]), 0, &carry);

    /* A bit at a time, since a divide instruction's time depends on its operands. */
    cs_limb rest = ~top, reciprocal = 0;
    CS_ROLLED
    for (unsigned i = 0; i < CS_LIMB_BITS; i++) {
        cs_limb fits = cs_mask(rest >> (CS_LIMB_BITS - 1));
        rest = rest << 1 | 1;
        fits |= ~cs_mask_below(rest, top);
        rest -= top & fits;
        reciprocal = 2 * reciprocal - fits;
    }
    divisor->reciprocal = reciprocal;
}

/* The quotient limb of a window whose three highest limbs start at u, or one more. */
CS_INLINE cs_limb estimate(const cs_limb *u, const cs_ring_divisor *divisor)
{
    cs_limb top = divisor->top;
    cs_double_limb first = cs_multiply_add_halves(divisor->reciprocal, u[2], u[1], 0);
    cs_limb digit = cs_high(first) + u[2] + 1, rest = u[1] - digit * top;
    cs_limb too_large = cs_mask_below((cs_limb)first, rest);
    rest += top & too_large;
    cs_limb too_small = ~cs_mask_below(rest, top);
    rest -= top & too_small;
    digit += too_large - too_small;

    /* That is at most 2 too large, and if it is 2, its product with M's next limb exceeds (rest, u[0]). */
    cs_limb excess = cs_high(cs_multiply_add_halves(digit, divisor->next, ~u[0], 0));
    digit += cs_mask_below(rest, excess);

    /* Where the highest limbs are equal the above is void, and the true limb is 2^32 - 1 or one less. */
    return digit | ~cs_mask_below(u[2], top);
}

CS_ROUTINE void cs_ring_divide(cs_limb *u, size_t steps, const cs_ring_divisor *divisor, const cs_ring *ring)
{
    CS_TRACE((steps), ());
    size_t n = ring->limbs;
    CS_ROLLED
    while (steps--) {
        cs_limb *window = u + steps, digit = estimate(window + n - 2, divisor);
        cs_limb borrow = (window[n] + ring->method->row(window, divisor->negated, n, digit) - digit) & 1;
        ring->method->subtract_if(window, window, divisor->negated, n, borrow);
        window[n] = digit - borrow;
    }
}

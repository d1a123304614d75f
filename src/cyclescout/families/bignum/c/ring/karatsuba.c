/*
 * Karatsuba and Ofman's product, in the form that subtracts the halves, so that no factor outgrows a half. Signs are
 * masks. Each level is a routine of its own, so nothing recurses.
 */
#include "ring/ring.h"

/* t holds a0 b0 and a1 b1. Adds their sum at t + half, with `cross` added too or, under the mask, subtracted. */
CS_ROUTINE void cs_karatsuba_join(cs_limb *t, const cs_limb *cross, size_t half, cs_limb subtract)
{
    CS_TRACE((half), ());
    cs_limb *second = t + half, *third = second + half, *fourth = third + half;
    cs_double_limb lower = subtract & 1, upper = 0;
    CS_ROLLED
    for (size_t i = 0; i < half; i++) {
        cs_double_limb both = (cs_double_limb)second[i] + third[i];
        lower += both + t[i] + (cross[i] ^ subtract);
        upper += both + fourth[i] + (cross[half + i] ^ subtract);
        second[i] = (cs_limb)lower;
        third[i] = (cs_limb)upper;
        lower >>= CS_LIMB_BITS;
        upper >>= CS_LIMB_BITS;
    }
    /* The middle term is never negative, so neither is the carry into the last quarter. */
    cs_limb carry = (cs_limb)lower, late = (cs_limb)upper + subtract;
    CS_ROLLED
    for (cs_limb *end = fourth; third != fourth + half; end += half, carry += late) {
        CS_ROLLED
        for (; third != end; third += CS_BLOCK) {
            CS_UNROLL_ALL
            for (size_t i = 0; i < CS_BLOCK; i++)
                third[i] = cs_add_carrying(third[i], 0, &carry);
        }
    }
}

CS_INLINE void split(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n, const cs_ring_method *method,
                     cs_limb *scratch, cs_ring_product *smaller)
{
    /* a0 b1 + a1 b0 = a0 b0 + a1 b1 - (a0 - a1)(b0 - b1). The two distances wait in t. */
    size_t half = n / 2;
    cs_limb a_negative = cs_ct_distance(t, a, a + half, half);
    cs_limb b_negative = a == b ? a_negative : cs_ct_distance(t + half, b, b + half, half);
    smaller(scratch, t, a == b ? t : t + half, half, method, scratch + n);
    smaller(t, a, b, half, method, scratch + n);
    smaller(t + n, a + half, b + half, half, method, scratch + n);
    cs_karatsuba_join(t, scratch, half, ~(a_negative ^ b_negative));
}

CS_ROUTINE void cs_ring_karatsuba(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n,
                                  const cs_ring_method *method, cs_limb *scratch)
{
    CS_TRACE((), (squarings));
    CS_COUNT(squarings, a == b);
    split(t, a, b, n, method, scratch, cs_ring_schoolbook);
}

/* A square has half the products to save, for the same additions. */
CS_ROUTINE void cs_ring_karatsuba_products(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n,
                                           const cs_ring_method *method, cs_limb *scratch)
{
    CS_TRACE((), (squarings));
    CS_COUNT(squarings, a == b);
    if (a == b)
        method->square(t, a, n);
    else
        split(t, a, b, n, method, scratch, cs_ring_schoolbook);
}

CS_ROUTINE void cs_ring_karatsuba_twice(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n,
                                        const cs_ring_method *method, cs_limb *scratch)
{
    CS_TRACE((), (squarings));
    CS_COUNT(squarings, a == b);
    split(t, a, b, n, method, scratch, cs_ring_karatsuba);
}

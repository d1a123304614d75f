/*
 * Linear passes over numbers that may be secret.
 *
 * Branches and addresses depend on lengths and shifts alone, except in the routines named *_branching, which are there
 * for public data and to show what constant time costs. A flag is 0 or 1.
 */
#ifndef CS_CT_H
#define CS_CT_H

#include "ct/barrier.h"

/* A length called n is a multiple of this, so that unrolled loops need no remainder. */
enum { CS_BLOCK = 4 };

/* Before a loop that must be unrolled whole. */
#ifdef __GNUC__
#define CS_UNROLL_ALL _Pragma("GCC unroll 8")
#else
#define CS_UNROLL_ALL
#endif

/* r = a - flag * m, modulo 2^(32n). r may be a or m, or lie below a. */
typedef void cs_subtract_if(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag);
cs_subtract_if cs_subtract_if_masked, cs_subtract_if_thumb, cs_subtract_if_umaal, cs_subtract_if_branching;

/* For a flag that is known to be 0: a copy, to an r apart from a. */
cs_subtract_if cs_subtract_never;

/* Finds one of an even number of entries, each of n limbs. It is at the address returned, which may be `room`. */
typedef const cs_limb *cs_select(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n);
cs_select cs_select_masked, cs_select_thumb, cs_select_umaal, cs_select_branching;

/* For an n that is a multiple of 8, and a core with the registers for that many limbs. */
cs_select cs_select_wide;

/* 1 if a < b, and otherwise 0. */
cs_limb cs_ct_below(const cs_limb *a, const cs_limb *b, size_t n);

/* r = |a - b|. Returns the mask of a < b. */
cs_limb cs_ct_distance(cs_limb *r, const cs_limb *a, const cs_limb *b, size_t n);

void cs_ct_swap_if(cs_limb *a, cs_limb *b, size_t n, cs_limb flag);

/* The low `limbs` limbs of a * 2^shift, rounded down. The shift may be negative. */
void cs_ct_shift(cs_limb *r, size_t limbs, const cs_limb *a, size_t a_limbs, ptrdiff_t shift);

/* Between limbs, and digits of fewer than 32 bits, one to a word. What does not fit is dropped. */
void cs_ct_to_digits(cs_limb *r, size_t digits, const cs_limb *a, size_t limbs, size_t digit_bits);
void cs_ct_from_digits(cs_limb *r, size_t limbs, const cs_limb *a, size_t digits, size_t digit_bits);

/* Returns the low limb of x + y + *carry, and leaves the rest in *carry. */
CS_INLINE cs_limb cs_add_carrying(cs_limb x, cs_limb y, cs_limb *carry)
{
    cs_double_limb sum = (cs_double_limb)x + y + *carry;
    *carry = cs_high(sum);
    return (cs_limb)sum;
}

/* The portable cs_subtract_if, which is also the twin of the one in assembly. */
CS_INLINE void cs_subtract_masked(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    cs_limb mask = cs_mask(flag), carry = flag;
    CS_ROLLED
    for (const cs_limb *end = a + n; a != end; r += CS_BLOCK, a += CS_BLOCK, m += CS_BLOCK) {
        CS_UNROLL_ALL
        for (size_t i = 0; i < CS_BLOCK; i++)
            r[i] = cs_add_carrying(a[i], ~m[i] & mask, &carry);
    }
}

/* x * y + u + v from four 16-bit products: some cores have no long multiplication, and some end theirs early. */
CS_INLINE cs_double_limb cs_multiply_add_halves(cs_limb x, cs_limb y, cs_limb u, cs_limb v)
{
    /* The barrier keeps the compiler from recognising a long multiplication. No sum exceeds (2^16 - 1)(2^16 + 1). */
    cs_limb x0 = x & 0xffff, x1 = cs_opaque(x >> 16), y0 = y & 0xffff, y1 = y >> 16;
    cs_limb low = x0 * y0 + (u & 0xffff) + (v & 0xffff);
    cs_limb first = x1 * y0 + (u >> 16) + (low >> 16);
    cs_limb second = x0 * y1 + (v >> 16) + (first & 0xffff);
    cs_limb high = x1 * y1 + (first >> 16) + (second >> 16);
    return (cs_double_limb)high << CS_LIMB_BITS | (cs_limb)(second << 16 | (low & 0xffff));
}

#endif

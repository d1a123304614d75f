/*
 * Arithmetic modulo an odd number, which may itself be secret: only its length in bits is public.
 *
 * A residue has `digits` words, in a form that only its method knows. A plain number has `limbs` 32-bit limbs, which
 * is never more. Both lengths are padded to the method's granule. Time depends on lengths alone, unless the method's
 * table holds a *_branching routine. ring_methods.py says how much scratch each routine needs.
 */
#ifndef CS_RING_H
#define CS_RING_H

#include "kernels/kernel.h"

typedef struct cs_ring cs_ring;
typedef struct cs_ring_method cs_ring_method;

typedef struct {
    const cs_limb *value; /* padded with zeros to the ring's limbs */
    size_t bits;
    const cs_limb *stored; /* R^2 as digits, or Barrett's reciprocal; null unless the method takes it stored */
} cs_ring_modulus;

/* t[0, 2n) = a b. It squares if a and b are the same pointer. */
typedef void cs_ring_product(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n, const cs_ring_method *method,
                             cs_limb *scratch);

/* Works out what the method needs of the modulus, and keeps it in `memory`. Returns the first limb that is free. */
typedef cs_limb *cs_ring_prepare(cs_ring *ring, cs_limb *memory);

/* In place, from a plain number below the modulus to a residue, or back. */
typedef void cs_ring_convert(cs_limb *x, const cs_ring *ring, cs_limb *scratch);

/* r may be a or b. */
typedef void cs_ring_multiplier(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring, cs_limb *scratch);

/* A routine that the method never calls is null. */
struct cs_ring_method {
    size_t digit_bits;
    size_t granule; /* a power of two, and at least CS_BLOCK */
    size_t rows;    /* the fewest that add_product takes */
    cs_ring_prepare *prepare;
    cs_ring_convert *enter, *leave;
    cs_ring_multiplier *multiply;
    cs_ring_product *product;
    cs_add_product *add_product;
    cs_square *square;
    cs_reduce *reduce;
    cs_interleave *interleave;
    cs_subtract_if *settle; /* Montgomery's final subtraction */
    cs_subtract_if *subtract_if;
    cs_row *row;
};

/* M, the modulus shifted left until it fills the ring's limbs, made ready to divide by. */
typedef struct {
    const cs_limb *negated; /* 2^(32 limbs) - M */
    cs_limb top, next;      /* M's two highest limbs */
    cs_limb reciprocal;     /* floor((2^64 - 1) / top) - 2^32 */
} cs_ring_divisor;

struct cs_ring {
    const cs_ring_method *method;
    const cs_ring_modulus *modulus;
    size_t limbs, digits;
    union {
        struct {
            const cs_limb *m; /* as digits */
            cs_limb inverse;  /* -1 / m modulo 2^32 */
        };
        struct {
            cs_ring_divisor divisor;
            const cs_limb *reciprocal; /* Barrett's: floor(2^(64 limbs) / M) - 2^(32 limbs) */
        };
    };
};

/* Leaves room for one residue at the start of `memory`, untouched. Returns the first limb that is free. */
cs_limb *cs_ring_open(cs_ring *ring, const cs_ring_method *method, const cs_ring_modulus *modulus, cs_limb *memory);

/* The divisor keeps the ring's limbs of `memory`. */
void cs_ring_prepare_divisor(cs_ring_divisor *divisor, const cs_ring *ring, cs_limb *memory);

/* Divides u, of limbs + steps limbs, by M. It becomes the remainder and, above that, the quotient, which must fit. */
void cs_ring_divide(cs_limb *u, size_t steps, const cs_ring_divisor *divisor, const cs_ring *ring);

/* r = x 2^shift modulo the modulus, as a plain number. r may be x. It needs none of the memory that the ring keeps. */
void cs_ring_remainder(cs_limb *r, const cs_limb *x, size_t x_limbs, size_t shift, const cs_ring *ring,
                       cs_limb *scratch);

cs_ring_product cs_ring_schoolbook, cs_ring_scanning, cs_ring_karatsuba, cs_ring_karatsuba_products,
    cs_ring_karatsuba_twice;

/*
 * Montgomery's residues are x R, where R is the radix to the power `digits`, and are not fully reduced. With 32-bit
 * limbs they stay below R, by subtracting m after a carry. With shorter digits R is at least 4m, so that they stay
 * below 2m with no subtraction at all (Walter, "Montgomery exponentiation needs no final subtractions").
 */
cs_ring_prepare cs_ring_montgomery_prepare, cs_ring_digits_prepare;
cs_ring_convert cs_ring_montgomery_enter_stored, cs_ring_montgomery_enter_computed;
cs_ring_convert cs_ring_digits_enter_stored, cs_ring_digits_enter_computed;
cs_ring_convert cs_ring_montgomery_leave, cs_ring_digits_leave;
cs_ring_multiplier cs_ring_separated, cs_ring_interleaved;

/* x / R, which is at most the modulus, as digits. Returns where in the scratch it is. */
cs_limb *cs_ring_montgomery_unscale(const cs_limb *x, const cs_ring *ring, cs_limb *scratch);

/* Barrett's residues, and those of division, are plain numbers below M. */
cs_ring_prepare cs_ring_division_prepare, cs_ring_barrett_prepare_stored, cs_ring_barrett_prepare_computed;
cs_ring_convert cs_ring_plain_enter, cs_ring_plain_leave;
cs_ring_multiplier cs_ring_division, cs_ring_barrett;

/* For CS_TRACE_SHARED: a routine that changes x, and depends on nothing else but the ring. */
#define CS_RING_SPANS(x, count, ring)                                                                                  \
    CS_CONSTANT((ring)->method), CS_CONSTANT((ring)->modulus->value), CS_UPDATES(x, count)

CS_INLINE size_t cs_limbs_for(size_t bits)
{
    return (bits + CS_LIMB_BITS - 1) / CS_LIMB_BITS;
}

CS_INLINE size_t cs_ring_limbs(const cs_ring_method *method, const cs_ring_modulus *modulus)
{
    return (cs_limbs_for(modulus->bits) + method->granule - 1) & (0 - method->granule);
}

/* Every multiplication of an exponentiation passes through here. */
CS_INLINE void cs_ring_multiply(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_ring *ring, cs_limb *scratch)
{
    ring->method->multiply(r, a, b, ring, scratch);
}

/* r = x, less the modulus if x is not below it. */
CS_INLINE void cs_ring_reduce_once(cs_limb *r, const cs_limb *x, const cs_ring *ring)
{
    const cs_limb *m = ring->modulus->value;
    ring->method->subtract_if(r, x, m, ring->limbs, cs_ct_below(x, m, ring->limbs) ^ 1);
}

#endif

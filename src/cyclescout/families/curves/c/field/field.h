/*
 * Arithmetic modulo a curve's prime or its group's order.
 *
 * A cs_field is one variant of it. A plain number has `n` words of 32 bits, the lowest first. An element has `words`
 * words in the variant's own form: `enter` makes one, and `leave` turns it back. All zeros are the element 0.
 *
 * Modulo 2^255 - 19 a value may have several elements, so compare only what `leave` gives. Under every other modulus
 * it has one, and elements may be compared word by word.
 *
 * A result may be the same memory as either operand, but may not overlap one in any other way. No branch and no
 * address depends on an element. Temporary values stay on the stack, for the caller to wipe.
 */
#ifndef CS_FIELD_H
#define CS_FIELD_H

#include "routine.h"

enum { CS_FIELD_MAX_N = 12, CS_FIELD_MAX_WORDS = 14, CS_256_MAX_WORDS = 9, CS_25519_MAX_WORDS = 9 };

typedef struct cs_field cs_field;

/* An operation with one operand is given it as both `a` and `b`. */
typedef void cs_field_op(uint32_t *r, const uint32_t *a, const uint32_t *b, const cs_field *f);
typedef void cs_field_repeat(uint32_t *r, const uint32_t *a, size_t count, const cs_field *f);

/* An operation that a program never uses may be null. */
struct cs_field {
    size_t words, n;
    const uint32_t *modulus;       /* a plain number */
    size_t inverse;                /* -1 / modulus, modulo 2^32 */
    const uint32_t *entry_factor;  /* what `enter` multiplies by */
    cs_field_op *enter;            /* from any plain number, even one above the modulus */
    cs_field_op *leave;            /* to the plain number below the modulus */
    cs_field_op *multiply, *square, *add, *subtract;
    cs_field_op *halve;            /* not modulo 2^255 - 19 */
    cs_field_op *add_a24;          /* 121665 a + b, only modulo 2^255 - 19 */
    cs_field_repeat *square_times; /* a^(2^count), for a count of at least 1 */
};

#define FIELD_BINARY(op, r, a, b, f) (f)->op(r, a, b, f)
#define FIELD_UNARY(op, r, a, f) (f)->op(r, a, a, f)

/* r = a if the mask is all ones, and b if it is zero. */
void cs_field_select(uint32_t *r, const uint32_t *a, const uint32_t *b, uint32_t mask, size_t words);

cs_field_op cs_field_enter, cs_field_leave;
cs_field_repeat cs_field_square_times;

/*
 * Point formulas are cs_field_op too. A point is its coordinates' elements in a row. `r` may be `a`, but not `b`.
 * The routines below serve any variant, through its table. An assembly variant may have its own, which keep values in
 * registers from step to step, so a program should call formulas through pointers.
 *
 * P-256 and P-384, on Jacobian points (X, Y, Z). Z = 0 is the identity, which doubling keeps. An addition is right if
 * neither point is the identity and the two differ. If they are equal, the result has X = Z = 0. If they are opposite,
 * it has Z = 0 and another X.
 */
cs_field_op cs_p256_jacobian_double, cs_p384_jacobian_double;         /* 4 M + 4 S */
cs_field_op cs_p256_jacobian_add_affine, cs_p384_jacobian_add_affine; /* 8 M + 3 S; b is (x, y) */

/* Ed25519, on extended points (X, Y, Z, T). These have no exceptions. */
cs_field_op cs_edwards_double;            /* 4 M + 4 S; does not read T */
cs_field_op cs_edwards_double_projective; /* 3 M + 4 S; neither reads T nor writes it */
cs_field_op cs_edwards_add;               /* 8 M; b is (Y + X, Y - X, 2 d T, 2 Z) */
cs_field_op cs_edwards_add_affine;        /* 7 M; b is (y + x, y - x, 2 d x y) */

/* One turn of RFC 7748's loop, in place on r = (x2, z2, x3, z3). a is x1, and b one word: the mask of `swap`. */
cs_field_op cs_ladder_step; /* 5 M + 4 S */

/* Keeps the compiler from seeing that a value is a mask, which it might turn back into a branch. */
CS_INLINE uint32_t field_opaque(uint32_t x)
{
#ifdef __GNUC__
    __asm__("" : "+r"(x));
    return x;
#else
    volatile uint32_t hidden = x;
    return hidden;
#endif
}

/* All ones if the bit is 1, and zero if it is 0. */
CS_INLINE uint32_t field_mask(uint32_t bit)
{
    return field_opaque(0 - field_opaque(bit));
}

#endif

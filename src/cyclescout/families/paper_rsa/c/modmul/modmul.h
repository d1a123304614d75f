/*
 * Multiplication modulo an odd number of n limbs, whose top limb is not zero. R is 2^(32n).
 *
 * A multiplier works on residues in a form of its own: Montgomery's, x R mod m, or plain. Operands and results are
 * below the modulus. None of these routines takes constant time.
 */
#ifndef CS_MODMUL_H
#define CS_MODMUL_H

#include "cache/cache.h"
#include "mp/mp.h"

typedef struct cs_modulus cs_modulus;

/* Computes a multiplier's constants into `memory`, and returns the first limb that it does not keep. */
typedef cs_limb *cs_prepare(cs_modulus *m, cs_limb *memory);

/* r = any number, of an limbs, in the multiplier's form. */
typedef void cs_enter(cs_limb *r, const cs_limb *a, size_t an, const cs_modulus *m, cs_limb *scratch);

/* r = the residue that a stands for. r may be a. */
typedef void cs_leave(cs_limb *r, const cs_limb *a, const cs_modulus *m, cs_limb *scratch);

/* r = a b, in the multiplier's form. r may be a or b. */
typedef void cs_multiply(cs_limb *r, const cs_limb *a, const cs_limb *b, const cs_modulus *m, cs_limb *scratch);

/* t = a b, in 2n limbs. */
typedef void cs_product(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_modulus *m, cs_limb *scratch);

/* r = the n limbs that follow from a product t. May destroy t, and the limb after it. */
typedef void cs_reduce(cs_limb *r, cs_limb *t, const cs_modulus *m, cs_limb *scratch);

/* A multiplier is a constant table. It leaves null what its routines do not call. */
typedef struct {
    cs_prepare *prepare;
    cs_enter *enter;
    cs_leave *leave;
    cs_multiply *multiply;
    cs_product *product;
    cs_reduce *reduce;
    cs_reduce *quotient;
    cs_multiply *multiply_on_miss; /* behind cs_modmul_cached */
    cs_reduce *reduce_on_miss;     /* behind cs_reduce_cached */
    size_t digit_bits;             /* of Montgomery's reduction; a power of two */
    cs_prepare *prepare_cache;
} cs_multiplier;

struct cs_modulus {
    const cs_multiplier *multiplier;
    const cs_limb *value;
    size_t limbs;
    const cs_limb *negated_inverse; /* of the modulus, to a digit's length */
    size_t digit_limbs;             /* from 1 to `limbs` */
    cs_divisor divisor;
    cs_cache cache;
};

/* Returns the first limb of `memory` that the modulus does not keep. */
cs_limb *cs_modulus_open(cs_modulus *m, const cs_multiplier *multiplier, const cs_limb *value, size_t limbs,
                         cs_limb *memory);

cs_prepare cs_montgomery_prepare; /* keeps a digit; uses another */
cs_prepare cs_prepare_half_cache; /* for keys of n limbs */
cs_prepare cs_prepare_pair_cache; /* for keys of 2n limbs */

cs_enter cs_montgomery_enter; /* scratch: n + an + 1 */
cs_enter cs_plain_enter;      /* scratch: an + 1 */

cs_leave cs_montgomery_leave_by_reduction; /* scratch: 2n + 1, then the reduction's */
cs_leave cs_montgomery_leave_by_product;   /* scratch: n, then the multiplication's */
cs_leave cs_plain_leave;

cs_multiply cs_modmul_separate;           /* scratch: 2n + 1, then the product's or the reduction's */
cs_multiply cs_modmul_interleaved;        /* scratch: n + 1 */
cs_multiply cs_modmul_interleaved_narrow; /* scratch: n + 1 */
cs_multiply cs_modmul_interleaved_wide;   /* scratch: 2n and a digit */
cs_multiply cs_modmul_bit_serial;         /* scratch: 2n */
cs_multiply cs_modmul_cached;

cs_product cs_product_schoolbook;
cs_product cs_product_karatsuba; /* scratch: 2n, from CS_KARATSUBA_LIMBS up */

cs_reduce cs_reduce_whole; /* scratch: n */
cs_reduce cs_reduce_digits;
cs_reduce cs_reduce_digits_narrow;
cs_reduce cs_reduce_digits_wide; /* scratch: a digit */
cs_reduce cs_reduce_division;
cs_reduce cs_reduce_cached;

/* The steps of cs_reduce_whole: q = -t / m mod R, and r = (t + q m) / R. */
cs_reduce cs_montgomery_quotient;
void cs_montgomery_cancel(cs_limb *r, cs_limb *t, const cs_limb *q, const cs_modulus *m);

/* Below this, a product's additions cost more than Karatsuba's trick saves. */
enum { CS_KARATSUBA_LIMBS = 24 };

/*
 * Montgomery's reduction clears t's low half. It parks each row's carry there, since no later digit depends on a
 * carry into the high half; this adds them in.
 */
CS_INLINE void cs_montgomery_finish(cs_limb *r, const cs_limb *t, const cs_modulus *m)
{
    cs_mp_reduce_once(r, cs_mp_add(r, t + m->limbs, t, m->limbs), m->value, m->limbs);
}

/* Clears `limbs` limbs of t, a digit or the shorter last one, by adding a multiple of the modulus. */
CS_INLINE void cs_montgomery_clear_digit(cs_limb *t, size_t limbs, const cs_modulus *m, cs_limb *q)
{
    cs_mp_mul_low(q, t, m->negated_inverse, limbs);
    cs_mp_add_rows(t, m->value, m->limbs, q, limbs, t);
}

#endif

/*
 * ML-DSA's polynomials: 256 signed coefficients of 32 bits, in the order of FIPS 204. No routine here has a branch or
 * an address that depends on a coefficient, but for those of the matrix, of the challenge and of the verifier's hints.
 *
 * Products of transforms leave a factor F, and the inverse transform takes it out. F is 2^-32 mod q, or 2^-26 among the
 * routines named `short`, which have no product of more than 32 bits.
 */
#ifndef CS_ML_DSA_RING_H
#define CS_ML_DSA_RING_H

#include "keccak/keccak.h"
#include "lattice/fields.h"

enum {
    CS_DSA_Q = 8380417,
    CS_DSA_DROPPED_BITS = 13,
    CS_DSA_SLICE = 32, /* coefficients */
    CS_DSA_SLACK = 8,  /* coefficients that sampling may write beyond those that are wanted */
};
#define CS_DSA_Q_INVERSE 0x180a406003802001u /* mod 2^64 */

/* For positive constants: x mod q, from -q/2 to q/2. */
#define CS_DSA_CENTRED(x) ((int32_t)(((x) + CS_DSA_Q / 2) % CS_DSA_Q) - CS_DSA_Q / 2)

/* At most 0.75q in magnitude, from |a| < 255q. */
CS_INLINE int32_t cs_dsa_settled(int32_t a)
{
    return a - ((a + (1 << 22)) >> 23) * CS_DSA_Q;
}

/* Of a factor that it has cut from 64 bits, a compiler would multiply all 64. */
CS_INLINE int32_t cs_dsa_cut(int64_t x)
{
    return (int32_t)lattice_opaque((uint32_t)x);
}

CS_INLINE int32_t cs_dsa_upper_half(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b >> 32);
}

/* x / 2^32 mod q, at most q/2 + |x| / 2^32 in magnitude. */
CS_INLINE int32_t cs_dsa_montgomery(int64_t x)
{
    const int32_t multiple = cs_dsa_cut((uint32_t)x * (uint32_t)CS_DSA_Q_INVERSE);
#ifdef __arm__
    /* One instruction multiplies and accumulates. */
    return (int32_t)((x + (int64_t)multiple * lattice_after(-CS_DSA_Q, multiple)) >> 32);
#else
    /* The lower halves are equal, so nothing is borrowed. */
    return (int32_t)(x >> 32) - cs_dsa_upper_half(multiple, lattice_after(CS_DSA_Q, multiple));
#endif
}

/*
 * In place. Forward, |c| <= q becomes |c| < 32q. The inverse takes |c| <= 8q, and gives |c| <= 0.9q: so a result that
 * is truly below 0.1q comes out as itself. The number in a name is the most layers that a pass takes.
 */
typedef void cs_dsa_transform(int32_t *p);

#define CS_DSA_TRANSFORMS(reduction)                                                                                   \
    cs_dsa_transform cs_dsa_forward_##reduction##1, cs_dsa_forward_##reduction##2, cs_dsa_forward_##reduction##3,      \
        cs_dsa_inverse_##reduction##1, cs_dsa_inverse_##reduction##2, cs_dsa_inverse_##reduction##3
CS_DSA_TRANSFORMS(montgomery);
CS_DSA_TRANSFORMS(barrett);
CS_DSA_TRANSFORMS(plantard);
CS_DSA_TRANSFORMS(short);

/*
 * `count` is a multiple of CS_DSA_SLICE, and |b| < 32q.
 *
 * A multiply sets `result`, which may be `a`, to at most 2.5q: Fab, where |a| < 32q.
 * A dot adds at most 0.95q to it, or 0.75q if its width is 1: F times the inner product of as many transforms at `a`
 * and `b` as its name says, 256 coefficients apart, where 0 <= a < q.
 */
typedef void cs_dsa_pointwise(int32_t *result, const int32_t *a, const int32_t *b, unsigned count);

cs_dsa_pointwise cs_dsa_multiply_long, cs_dsa_dot1_long, cs_dsa_dot4_long, cs_dsa_dot5_long, cs_dsa_dot7_long;
cs_dsa_pointwise cs_dsa_multiply_short, cs_dsa_dot1_short, cs_dsa_dot4_short, cs_dsa_dot5_short, cs_dsa_dot7_short;

/* A polynomial in three quarters of the room. */
typedef struct {
    uint16_t low[CS_COEFFICIENTS];
    int8_t high[CS_COEFFICIENTS];
} cs_dsa_narrow;

void cs_dsa_narrow_all(cs_dsa_narrow *narrow, const int32_t *p);

/* These take a slice, from coefficient `first` on. */
void cs_dsa_widen(int32_t *slice, const cs_dsa_narrow *narrow, unsigned first);
void cs_dsa_add_to_narrow(cs_dsa_narrow *narrow, const int32_t *slice, unsigned first);

/*
 * The next `wanted` coefficients of RejNTTPoly, at least CS_DSA_SLACK. It returns how many more it has left behind
 * them, which the next call for the same polynomial takes as `surplus`.
 */
unsigned cs_dsa_uniform(const cs_keccak *keccak, cs_sponge *sponge, int32_t *entry, unsigned surplus, unsigned wanted);

/* What SampleInBall draws. */
typedef struct {
    uint8_t signs[8], places[64];
} cs_dsa_challenge;

/* The sponge has absorbed the commitment, and is ready to squeeze. */
void cs_dsa_draw_challenge(const cs_keccak *keccak, cs_sponge *sponge, cs_dsa_challenge *challenge, unsigned weight);
void cs_dsa_spread_challenge(int32_t *p, const cs_dsa_challenge *challenge, unsigned weight);

/* A challenge by its terms: first those that are added, then those that are subtracted. */
typedef struct {
    uint8_t offsets[60], added, count; /* an offset is 255 less the power of X */
} cs_dsa_terms;

void cs_dsa_list_terms(cs_dsa_terms *terms, const int32_t *challenge, unsigned weight);

/* The challenge times a packed polynomial with the eta in its name, into the first of the two polynomials at `work`. */
typedef void cs_dsa_times_secret(int32_t *work, const cs_dsa_terms *terms, const uint8_t *packed);

cs_dsa_times_secret cs_dsa_times_secret2, cs_dsa_times_secret4;

/* BitUnpack. The number is the bits of a field. That of t1 gives -t1 * 2^13. */
typedef void cs_dsa_unpack(int32_t *p, const uint8_t *input);

cs_dsa_unpack cs_dsa_unpack_t0, cs_dsa_unpack_t1, cs_dsa_unpack_mask18, cs_dsa_unpack_mask20;

/* Whether every |c| < bound. */
bool cs_dsa_is_below(const int32_t *p, int32_t bound);

/* Turns a packed y into the packed y + p. Whether that is below gamma_1 - beta; if not, the bytes mean nothing. */
typedef bool cs_dsa_add_to_mask(uint8_t *packed, const int32_t *p, int32_t beta);

cs_dsa_add_to_mask cs_dsa_add_to_mask18, cs_dsa_add_to_mask20;

/*
 * Both write w1Encode of a result of the inverse transform. The number is the bits of a field.
 *
 * The signer's leaves twice the low bits in `w`, plus 1 where the high bits are zero, as cs_dsa_make_hints needs them.
 * The verifier's uses the hints at these places first, and its output may be `w`.
 */
typedef void cs_dsa_decompose(uint8_t *output, int32_t *w);
typedef void cs_dsa_use_hints(uint8_t *output, int32_t *w, const uint8_t *places, unsigned count);

cs_dsa_decompose cs_dsa_decompose4, cs_dsa_decompose6;
cs_dsa_use_hints cs_dsa_use_hints4, cs_dsa_use_hints6;

/* Takes `p` from the low bits. Whether all then are below the bound. */
bool cs_dsa_lower(int32_t *low, const int32_t *p, int32_t bound);

/*
 * Adds c t0 to the low bits, and writes a bit for each hint over their first 8 words. It returns how many there are,
 * or more than 256 if c t0 is not below gamma_2.
 */
unsigned cs_dsa_make_hints(int32_t *low, const int32_t *p, int32_t gamma2);

#endif

/*
 * ML-KEM's polynomials: 256 signed coefficients of 16 bits, aligned to 4 bytes, in the order of FIPS 203. No routine
 * here has a branch or an address that depends on a coefficient, but for the sampling of the public matrix. No product
 * has more than 32 bits.
 *
 * Products of transforms leave the factor F = -2^-32 mod q, and the inverse transform takes it out.
 */
#ifndef CS_ML_KEM_RING_H
#define CS_ML_KEM_RING_H

#include "keccak/keccak.h"
#include "lattice/fields.h"

enum {
    CS_KEM_Q = 3329,
    CS_KEM_F = 1400,
    CS_KEM_OVER_F = 1976,         /* -2^32 mod q */
    CS_KEM_OVER_F_SQUARED = 2988, /* 2^64 mod q */
    CS_KEM_PACKED_BYTES = 384,
    CS_KEM_SLICE = 64, /* coefficients */
    CS_KEM_SLACK = 16, /* coefficients that sampling may write beyond those that are wanted */
};
#define CS_KEM_Q_INVERSE 0x6ba8f301u /* mod 2^32 */

/* For constants: x mod q, from -q/2 to q/2. */
#define CS_KEM_CENTRED(x) (((x) % CS_KEM_Q + CS_KEM_Q + CS_KEM_Q / 2) % CS_KEM_Q - CS_KEM_Q / 2)

/*
 * Plantard's reduction. From p = x/q mod 2^32, where |x| < 2^30, it gives (pq - x) / 2^32: that is Fx, and at most
 * q/2 + 1 in magnitude. Leaving out x and the lower half of p errs by less than 1/2, which the rounding absorbs.
 */
CS_INLINE int32_t cs_kem_plantard(uint32_t p)
{
    return (((int32_t)p >> 16) * CS_KEM_Q + 10 * CS_KEM_Q) >> 16;
}

/*
 * In place. Forward, |c| <= 1.5q becomes |c| <= 6.5q. The inverse takes |c| <= 2q + 4, and gives |c| <= 3q. The number
 * in a name is the most layers that a pass takes.
 */
typedef void cs_kem_transform(int16_t *p);

#define CS_KEM_TRANSFORMS(direction, reduction)                                                                        \
    cs_kem_transform cs_kem_##direction##_##reduction##1, cs_kem_##direction##_##reduction##2,                         \
        cs_kem_##direction##_##reduction##3, cs_kem_##direction##_##reduction##4
CS_KEM_TRANSFORMS(forward, montgomery);
CS_KEM_TRANSFORMS(inverse, montgomery);
CS_KEM_TRANSFORMS(forward, barrett);
CS_KEM_TRANSFORMS(inverse, barrett);
CS_KEM_TRANSFORMS(forward, plantard);
CS_KEM_TRANSFORMS(inverse, plantard);

/*
 * Adds at most q/2 + 1 to `count` coefficients of `sum`: F times the inner product of as many transforms at `a` and `b`
 * as its name says, 256 coefficients apart. All three point at coefficient `first`. That and `count` are multiples of
 * CS_KEM_SLICE. 0 <= a < 4096, and |b| <= 6.5q.
 */
typedef void cs_kem_dot(int16_t *sum, const int16_t *a, const int16_t *b, unsigned first, unsigned count);

cs_kem_dot cs_kem_dot1, cs_kem_dot2, cs_kem_dot3, cs_kem_dot4;

/*
 * The next `wanted` coefficients of SampleNTT, an even number of at least CS_KEM_SLACK. It returns how many more it
 * has left behind them, which the next call for the same polynomial takes as `surplus`.
 */
unsigned cs_kem_uniform(const cs_keccak *keccak, cs_sponge *sponge, int16_t *entry, unsigned surplus, unsigned wanted);

/* SamplePolyCBD times `factor`, with the eta in its name. The 64 eta bytes are aligned, and may be the last of `p`. */
typedef void cs_kem_noise(int16_t *p, const uint8_t *bytes, int32_t factor);

cs_kem_noise cs_kem_noise2, cs_kem_noise3;

/* With eta = 2. */
void cs_kem_add_noise(int16_t *p, const uint8_t *bytes);

/* ByteEncode of 12 bits, of any coefficients times `factor` times F. 0 <= factor < q. */
void cs_kem_pack(uint8_t *output, const int16_t *p, uint32_t factor);

/* ByteDecode of 12 bits, not reduced. `count` is a multiple of CS_KEM_SLICE. */
void cs_kem_unpack(int16_t *p, const uint8_t *input, unsigned count);

/* Whether all that a packed polynomial holds is below q. */
bool cs_kem_is_reduced(const uint8_t *input);

/* Compress and ByteEncode, of any coefficients, to as many bits as its name says. The output may be `p`. */
typedef void cs_kem_compress(uint8_t *output, const int16_t *p);
typedef void cs_kem_decompress(int16_t *p, const uint8_t *input);

cs_kem_compress cs_kem_compress4, cs_kem_compress5, cs_kem_compress10, cs_kem_compress11;
cs_kem_decompress cs_kem_decompress4, cs_kem_decompress5, cs_kem_decompress10, cs_kem_decompress11;

/* The 32 bytes, decompressed. */
void cs_kem_add_message(int16_t *p, const uint8_t *message);

/* The difference, compressed to 32 bytes. */
void cs_kem_read_message(uint8_t *message, const int16_t *minuend, const int16_t *subtrahend);

#endif

/*
 * The transforms of one reduction, whose file defines `twiddle`, TWIDDLE(w) and `times`.
 *
 * The loosest `times` gives at most q/2 + |a|/19, for |a| < 39q. Forward, 1.5q then grows to 6.3q in seven layers.
 * Back, no pass stores more than 6q, and none multiplies more than 29q.
 */
#include "ml_kem/zetas.h"

typedef int16_t coefficient;

enum { LAYERS = 7, SCALE = 3303 * CS_KEM_OVER_F % CS_KEM_Q /* 3303 is 1/128 */, FIRST_ZETA = 1729 };

#define ENTRY(w) TWIDDLE(w),
static const twiddle twiddles[] = {CS_KEM_EARLY_ZETAS(ENTRY) CS_KEM_LAST_ZETAS(ENTRY)};
static const twiddle scales[] = {TWIDDLE(SCALE), TWIDDLE(SCALE * FIRST_ZETA % CS_KEM_Q)};

/* 2520 is 2^23 / q, rounded. */
CS_INLINE int32_t settled(int32_t a)
{
    return a - ((a * 2520 + (1 << 22)) >> 23) * CS_KEM_Q;
}

CS_INLINE int32_t finished(int32_t a)
{
    return a;
}

#include "lattice/transform.h"

#define TRANSFORMS(reduction)                                                                                          \
    TRANSFORMS_BY_LAYER(cs_kem_forward_##reduction##1, cs_kem_inverse_##reduction##1)                                  \
    TRANSFORMS_MERGED(cs_kem_forward_##reduction##2, cs_kem_inverse_##reduction##2, 2, 2, 2, 1)                        \
    TRANSFORMS_MERGED(cs_kem_forward_##reduction##3, cs_kem_inverse_##reduction##3, 3, 2, 2, 0)                        \
    TRANSFORMS_MERGED(cs_kem_forward_##reduction##4, cs_kem_inverse_##reduction##4, 4, 3, 0, 0)

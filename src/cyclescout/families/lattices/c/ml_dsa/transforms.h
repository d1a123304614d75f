/*
 * The transforms of one reduction, whose file defines `twiddle`, TWIDDLE(w), `times`, `finished` and F_BITS.
 *
 * The loosest `times` gives at most 1.5q + |a|/64, for |a| < 128q. Forward, q then grows to 15q in eight layers. Back,
 * no pass stores more than 16q, and none multiplies more than 64q.
 */
#include "ml_dsa/zetas.h"

typedef int32_t coefficient;

enum { LAYERS = 8, SCALE = (1 << (F_BITS - LAYERS)) % CS_DSA_Q, FIRST_ZETA = 4808194 };

#define ENTRY(w) TWIDDLE((int64_t)(w)),
static const twiddle twiddles[] = {CS_DSA_ZETAS(ENTRY)};
static const twiddle scales[] = {ENTRY(SCALE) ENTRY((int64_t)SCALE * FIRST_ZETA % CS_DSA_Q)};

#define settled cs_dsa_settled
#include "lattice/transform.h"

#define TRANSFORMS(reduction)                                                                                          \
    TRANSFORMS_BY_LAYER(cs_dsa_forward_##reduction##1, cs_dsa_inverse_##reduction##1)                                  \
    TRANSFORMS_MERGED(cs_dsa_forward_##reduction##2, cs_dsa_inverse_##reduction##2, 2, 2, 2, 2)                        \
    TRANSFORMS_MERGED(cs_dsa_forward_##reduction##3, cs_dsa_inverse_##reduction##3, 3, 3, 2, 0)

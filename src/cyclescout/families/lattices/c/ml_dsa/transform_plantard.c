/* Plantard's reduction, with 1/q mod 2^64 multiplied into each factor: two long products and a short one. */
#include "ml_dsa/ring.h"

enum { F_BITS = 32, OVER_PLANTARD_FACTOR = CS_DSA_Q - 2365951 /* -2^64 mod q */ };

typedef struct {
    int32_t low;
    uint32_t high; /* with what the sign of `low` borrows */
} twiddle;
#define WIDE(w) ((uint64_t)((w) * OVER_PLANTARD_FACTOR % CS_DSA_Q) * CS_DSA_Q_INVERSE)
#define TWIDDLE(w) {(int32_t)WIDE(w), (uint32_t)((WIDE(w) + 0x80000000u) >> 32)}

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    /* Adding 2 outweighs the lower half and the product itself, both left out, so the result is never too low. */
    const uint32_t carried = (uint32_t)cs_dsa_upper_half(a, lattice_after(w->low, a));
    const int32_t upper = cs_dsa_cut(carried + (uint32_t)a * w->high + 2);
    return cs_dsa_upper_half(upper, lattice_after(CS_DSA_Q, upper));
}

CS_INLINE int32_t finished(int32_t a)
{
    return a;
}

#include "ml_dsa/transforms.h"

TRANSFORMS(plantard)

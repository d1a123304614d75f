/* Barrett's reduction, with each factor's quotient by q beside it: one long product and two short ones. */
#include "ml_dsa/ring.h"

enum { F_BITS = 32 };

typedef struct {
    int32_t factor, quotient; /* the latter in units of 2^-32, rounded */
} twiddle;
#define TWIDDLE(w) {CS_DSA_CENTRED(w), (int32_t)((((w) << 32) + CS_DSA_Q / 2) / CS_DSA_Q)}

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    const uint32_t quotient = (uint32_t)cs_dsa_upper_half(a, lattice_after(w->quotient, a));
    return (int32_t)((uint32_t)a * (uint32_t)w->factor - quotient * CS_DSA_Q);
}

#define finished cs_dsa_settled
#include "ml_dsa/transforms.h"

TRANSFORMS(barrett)

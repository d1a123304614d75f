/* Barrett's reduction, with each factor's quotient by q beside it: three products, two of them independent. */
#include "ml_kem/ring.h"

typedef struct {
    int16_t factor, quotient; /* the latter in units of 2^-15, rounded */
} twiddle;
#define TWIDDLE(w) {CS_KEM_CENTRED(w), ((w) * 32768 + CS_KEM_Q / 2) / CS_KEM_Q - ((w) > CS_KEM_Q / 2 ? 32768 : 0)}

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    return a * w->factor - ((a * w->quotient + (1 << 14)) >> 15) * CS_KEM_Q;
}

#include "ml_kem/transforms.h"

TRANSFORMS(barrett)

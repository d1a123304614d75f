/* Plantard's reduction, with 1/q multiplied into each factor: two products. */
#include "ml_kem/ring.h"

typedef uint32_t twiddle;
#define TWIDDLE(w) ((uint32_t)CS_KEM_CENTRED((w) * CS_KEM_OVER_F) * CS_KEM_Q_INVERSE)

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    return cs_kem_plantard((uint32_t)a * *w);
}

#include "ml_kem/transforms.h"

/* Montgomery's reduction: three products, and the shortest table. */
#include "ml_kem/ring.h"

typedef int16_t twiddle;
#define TWIDDLE(w) CS_KEM_CENTRED((w) * 65536)

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    const int32_t product = a * *w, multiple = (int32_t)((uint32_t)product * (CS_KEM_Q_INVERSE << 16)) >> 16;
    return (product - multiple * CS_KEM_Q) >> 16;
}

#include "ml_kem/transforms.h"

TRANSFORMS(montgomery)

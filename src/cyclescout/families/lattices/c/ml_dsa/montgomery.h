/* Montgomery's reduction: two long products and a short one, and the shortest table. */
#include "ml_dsa/ring.h"

enum { F_BITS = 32 };

typedef int32_t twiddle;
#define TWIDDLE(w) CS_DSA_CENTRED((w) << 32)

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    return cs_dsa_montgomery((int64_t)a * lattice_after(*w, a));
}

CS_INLINE int32_t finished(int32_t a)
{
    return a;
}

#include "ml_dsa/transforms.h"

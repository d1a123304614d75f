/* Barrett's reduction from five short products, for a core whose long ones are missing, slow or end early. */
#include "ml_dsa/ring.h"

enum { F_BITS = 26 };

/* The factor's quotient by q is high * 2^-14 + low * 2^-28, where |low| <= 2^13. */
typedef struct {
    int32_t factor;
    int16_t high, low;
} twiddle;
#define QUOTIENT(w) ((((w) << 28) + CS_DSA_Q / 2) / CS_DSA_Q + 8192)
#define TWIDDLE(w)                                                                                                     \
    {CS_DSA_CENTRED(w), QUOTIENT(w) / 16384 - ((w) > CS_DSA_Q / 2 ? 16384 : 0), QUOTIENT(w) % 16384 - 8192}

CS_INLINE int32_t times(int32_t a, const twiddle *w)
{
    const int32_t high = a >> 14, low = a & 16383;
    const int32_t quotient = high * w->high + ((high * w->low + low * w->high) >> 14);
    return (int32_t)((uint32_t)a * (uint32_t)w->factor - (uint32_t)quotient * CS_DSA_Q);
}

#define finished cs_dsa_settled
#include "ml_dsa/transforms.h"

TRANSFORMS(short)

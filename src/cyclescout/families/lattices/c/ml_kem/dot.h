/* Inner products of transforms. Whole sums are reduced, not their terms: four terms stay below 2^30. */
#include "ml_kem/ring.h"
#include "ml_kem/zetas.h"

#define SQUARE(w) CS_KEM_CENTRED((w) * CS_KEM_OVER_F),
static const int16_t squares[] = {CS_KEM_LAST_ZETAS(SQUARE)};

CS_INLINE int32_t reduced(int32_t x)
{
    return cs_kem_plantard((uint32_t)x * CS_KEM_Q_INVERSE);
}

/* Modulo X^2 - square * F. */
CS_INLINE void add_pair(int16_t *sum, const int16_t *a, const int16_t *b, int32_t square, unsigned width)
{
    int32_t constant = 0, linear = 0, quadratic = 0;
    LATTICE_EACH(j, width) {
        const int16_t *const x = a + CS_COEFFICIENTS * j, *const y = b + CS_COEFFICIENTS * j;
        constant += x[0] * y[0];
        linear += x[0] * y[1] + x[1] * y[0];
        quadratic += x[1] * y[1];
        lattice_complete(&constant, &linear, &quadratic);
    }
    sum[0] = (int16_t)(sum[0] + reduced(constant + reduced(quadratic) * square));
    sum[1] = (int16_t)(sum[1] + reduced(linear));
}

#define DOT(name, width)                                                                                               \
    CS_ROUTINE void name(int16_t *sum, const int16_t *a, const int16_t *b, unsigned first, unsigned count)             \
    {                                                                                                                  \
        CS_TRACE((), (slices));                                                                                        \
        CS_COUNT(slices, count / CS_KEM_SLICE);                                                                        \
        const int16_t *square = squares + first / 4, *const end = sum + count;                                         \
        LATTICE_ROLLED                                                                                                 \
        for (; sum != end; sum += 4, a += 4, b += 4, square++) {                                                       \
            add_pair(sum, a, b, *square, width);                                                                       \
            add_pair(sum + 2, a + 2, b + 2, -*square, width);                                                          \
        }                                                                                                              \
    }

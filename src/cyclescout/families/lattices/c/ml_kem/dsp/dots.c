#include "ml_kem/dsp/dsp.h"

#if defined(CS_ASSEMBLY_FOR_UMAAL) && !defined(CYCLESCOUT_RESERVED_R9)
#include "ml_kem/dsp/products.h"

#define DOT(name, width)                                                                                               \
    CS_ROUTINE void name(int16_t *sum, const int16_t *a, const int16_t *b, unsigned first, unsigned count)             \
    {                                                                                                                  \
        CS_TRACE((), (slices));                                                                                        \
        CS_COUNT(slices, count / CS_KEM_SLICE);                                                                        \
        const void *const zetas_and_end[] = {product_zetas + first / 4, sum + count};                                  \
        csi_kem_dot##width##_dsp(sum, a, b, zetas_and_end);                                                            \
    }
#else
#include "ml_kem/dot.h"
#endif

DOT(cs_kem_dot1_dsp, 1)
DOT(cs_kem_dot2_dsp, 2)
DOT(cs_kem_dot3_dsp, 3)
DOT(cs_kem_dot4_dsp, 4)

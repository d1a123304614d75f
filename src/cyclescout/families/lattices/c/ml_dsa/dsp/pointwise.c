#include "ml_dsa/dsp/dsp.h"

#if defined(CS_ASSEMBLY_FOR_UMAAL) && !defined(CYCLESCOUT_RESERVED_R9)
#include "ml_dsa/dsp/products.h"

#define PRODUCT(name, operator, width)                                                                                 \
    CS_ROUTINE void cs_dsa_##name##_dsp(int32_t *result, const int32_t *a, const int32_t *b, unsigned count)           \
    {                                                                                                                  \
        CS_TRACE((), (slices));                                                                                        \
        CS_COUNT(slices, count / CS_DSA_SLICE);                                                                        \
        csi_dsa_##name##_dsp(result, a, b, result + count);                                                            \
    }
#else
#include "ml_dsa/pointwise.h"

#define PRODUCT(name, operator, width) POINTWISE(cs_dsa_##name##_dsp, operator, long_dot, width, 1)
#endif

PRODUCT(multiply, =, 1)
PRODUCT(dot1, +=, 1)
PRODUCT(dot4, +=, 4)
PRODUCT(dot5, +=, 5)
PRODUCT(dot7, +=, 7)

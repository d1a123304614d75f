#include "ml_kem/dsp/dsp.h"

#if defined(CS_ASSEMBLY_FOR_UMAAL) && !defined(CYCLESCOUT_RESERVED_R9)
#include "ml_kem/dsp/forward.h"
#include "ml_kem/dsp/inverse.h"

CS_ROUTINE void cs_kem_forward_dsp(int16_t *p)
{
    CS_TRACE((), ());
    csi_kem_forward_dsp(p, forward_twiddles);
}

CS_ROUTINE void cs_kem_inverse_dsp(int16_t *p)
{
    CS_TRACE((), ());
    csi_kem_inverse_dsp(p, inverse_twiddles);
}
#else
#include "ml_kem/plantard.h"

TRANSFORMS_BY_LAYER(cs_kem_forward_dsp, cs_kem_inverse_dsp)
#endif

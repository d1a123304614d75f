#include "ml_dsa/dsp/dsp.h"

#if defined(CS_ASSEMBLY_FOR_UMAAL) && !defined(CYCLESCOUT_RESERVED_R9)
#include "ml_dsa/dsp/forward.h"
#include "ml_dsa/dsp/inverse.h"

CS_ROUTINE void cs_dsa_forward_dsp(int32_t *p)
{
    CS_TRACE((), ());
    csi_dsa_forward_dsp(p, forward_twiddles);
}

CS_ROUTINE void cs_dsa_inverse_dsp(int32_t *p)
{
    CS_TRACE((), ());
    csi_dsa_inverse_dsp(p, inverse_twiddles);
}
#else
#include "ml_dsa/montgomery.h"

TRANSFORMS_BY_LAYER(cs_dsa_forward_dsp, cs_dsa_inverse_dsp)
#endif

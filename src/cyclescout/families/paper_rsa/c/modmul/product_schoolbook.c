#include "modmul/modmul.h"

CS_ROUTINE void cs_product_schoolbook(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_modulus *m,
                                      cs_limb *scratch)
{
    CS_TRACE_KERNEL((), (), CS_PRODUCT(t, a, b, m));
    (void)scratch;
    cs_mp_mul(t, a, m->limbs, b, m->limbs);
}

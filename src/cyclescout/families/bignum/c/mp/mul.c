#include "mp/mp.h"

CS_ROUTINE void cs_mp_mul(cs_limb *r, const cs_limb *a, size_t an, const cs_limb *b, size_t bn)
{
    CS_TRACE((), ());
    cs_mp_zero(r, an);
    cs_mp_add_rows(r, a, an, b, bn, r + an);
}

#include "mp/mp.h"

CS_ROUTINE void cs_mp_mod(cs_limb *r, const cs_limb *a, size_t an, const cs_limb *d, size_t dn, cs_limb *scratch)
{
    CS_TRACE((an, dn), ());
    if (an < dn) {
        cs_mp_copy(r, a, an);
        cs_mp_zero(r + an, dn - an);
        return;
    }
    cs_divisor divisor;
    cs_divisor_prepare(&divisor, d, dn, scratch);
    cs_mp_copy(scratch + dn, a, an);
    cs_mp_remainder(r, scratch + dn, an, &divisor);
}

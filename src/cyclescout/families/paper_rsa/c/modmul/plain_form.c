/* Into and out of plain residues, which division works on. */
#include "modmul/modmul.h"

CS_ROUTINE void cs_plain_enter(cs_limb *r, const cs_limb *a, size_t an, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), ());
    cs_mp_copy(scratch, a, an);
    cs_mp_remainder(r, scratch, an, &m->divisor);
}

CS_ROUTINE void cs_plain_leave(cs_limb *r, const cs_limb *a, const cs_modulus *m, cs_limb *scratch)
{
    CS_TRACE((), (copies));
    (void)scratch;
    if (r != a) {
        CS_COUNT(copies, 1);
        cs_mp_copy(r, a, m->limbs);
    }
}

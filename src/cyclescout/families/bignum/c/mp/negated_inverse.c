#include "mp/mp.h"

CS_ROUTINE void cs_mp_negated_inverse(cs_limb *r, const cs_limb *a, size_t n, cs_limb *scratch)
{
    CS_TRACE((n), ());
    /* An odd number is its own inverse to 3 bits, and each of Newton's steps doubles that. */
    cs_limb inverse = a[0];
    for (unsigned bits = 3; bits < CS_LIMB_BITS; bits *= 2)
        inverse *= 2 - a[0] * inverse;

    /* Hensel's lifting: each limb of r is chosen to clear one more limb of 1 + a r. */
    cs_mp_zero(scratch, n);
    scratch[0] = 1;
    for (size_t i = 0; i < n; i++) {
        r[i] = 0 - scratch[i] * inverse;
        cs_mp_addmul_1(scratch + i, a, n - i, r[i]);
    }
}

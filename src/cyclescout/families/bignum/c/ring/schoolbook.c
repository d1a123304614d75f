#include "ring/ring.h"

CS_ROUTINE void cs_ring_schoolbook(cs_limb *t, const cs_limb *a, const cs_limb *b, size_t n,
                                   const cs_ring_method *method, cs_limb *scratch)
{
    CS_TRACE((), (equal_operands, squarings));
    CS_COUNT(equal_operands, a == b);
    (void)scratch;
    if (a == b && method->square) {
        CS_COUNT(squarings, 1);
        method->square(t, a, n);
    } else {
        cs_mp_zero(t, n);
        method->add_product(t, a, n, b, n);
    }
}

#include "api/internal.h"

/* R^2, reached in four steps so that it needs no more scratch than a multiplication does. */
void cyclescout_store_montgomery(cs_limb *stored, cs_ring *ring, cs_limb *scratch)
{
    size_t digit_bits = ring->method->digit_bits;
    stored[0] = 1;
    for (unsigned step = 0; step < 4; step++)
        cs_ring_remainder(stored, stored, ring->limbs, ring->digits / 2 * digit_bits, ring, scratch);
    if (digit_bits < CS_LIMB_BITS) {
        cs_mp_copy(scratch, stored, ring->limbs);
        cs_ct_to_digits(stored, ring->digits, scratch, ring->limbs, digit_bits);
    }
}

#include "pk/pk.h"

CS_ROUTINE cs_pk_status cs_pk_load(cs_limb *x, const uint8_t *input, size_t length, const cs_ring_method *method,
                                   const cs_ring_modulus *modulus)
{
    CS_TRACE((), ());
    if (length != (modulus->bits + 7) / 8)
        return CS_PK_WRONG_LENGTH;
    size_t n = cs_ring_limbs(method, modulus);
    cs_mp_zero(x, n);
    cs_mp_from_bytes(x, input, length);
    return cs_ct_below(x, modulus->value, n) ? CS_PK_OK : CS_PK_INPUT_TOO_LARGE;
}

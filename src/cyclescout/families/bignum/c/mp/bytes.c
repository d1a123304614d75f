#include "mp/mp.h"

CS_ROUTINE void cs_mp_from_bytes(cs_limb *r, const uint8_t *bytes, size_t length)
{
    CS_TRACE((length), ());
    CS_ROLLED
    for (; length >= CS_LIMB_BYTES; length -= CS_LIMB_BYTES) {
        const uint8_t *last = bytes + length - CS_LIMB_BYTES;
        *r++ = (cs_limb)last[0] << 24 | (cs_limb)last[1] << 16 | (cs_limb)last[2] << 8 | last[3];
    }
    if (length) {
        cs_limb top = 0;
        CS_ROLLED
        for (size_t i = 0; i < length; i++)
            top = top << 8 | bytes[i];
        *r = top;
    }
}

CS_ROUTINE void cs_mp_to_bytes(uint8_t *bytes, const cs_limb *a, size_t length)
{
    CS_TRACE((length), ());
    CS_ROLLED
    for (; length >= CS_LIMB_BYTES; length -= CS_LIMB_BYTES) {
        uint8_t *last = bytes + length - CS_LIMB_BYTES;
        cs_limb limb = *a++;
        last[0] = (uint8_t)(limb >> 24);
        last[1] = (uint8_t)(limb >> 16);
        last[2] = (uint8_t)(limb >> 8);
        last[3] = (uint8_t)limb;
    }
    CS_ROLLED
    for (size_t i = 0; i < length; i++)
        bytes[length - 1 - i] = (uint8_t)(*a >> 8 * i);
}

/* A signature is public, and is always shorter than 128 bytes, so each length takes one byte. */
#include "api/ecdsa_der.h"

#include "curve/curve.h"

enum { INTEGER = 0x02, SEQUENCE = 0x30 };

CURVE_COLD size_t cyclescout_ecdsa_to_der(uint8_t *der, const uint8_t *raw, size_t length)
{
    size_t at = 2;
    CURVE_LOOP (unsigned number = 0; number < 2; number++) {
        size_t left = length;
        CURVE_LOOP (; left > 1 && !*raw; left--)
            raw++;
        const size_t padding = *raw >> 7;
        der[at++] = INTEGER;
        der[at++] = (uint8_t)(padding + left);
        der[at] = 0;
        CURVE_LOOP (at += padding; left; left--)
            der[at++] = *raw++;
    }
    der[0] = SEQUENCE;
    der[1] = (uint8_t)(at - 2);
    return at;
}

CURVE_COLD bool cyclescout_ecdsa_from_der(uint8_t *raw, size_t length, const uint8_t *der, size_t der_bytes)
{
    if (der_bytes < 2 || der[0] != SEQUENCE || der[1] != der_bytes - 2)
        return false;
    const uint8_t *const end = der + der_bytes;
    der += 2;
    CURVE_LOOP (unsigned number = 0; number < 2; number++) {
        if (end - der < 3 || der[0] != INTEGER)
            return false;
        size_t left = der[1];
        der += 2;
        if (!left || left > (size_t)(end - der) || *der >> 7)
            return false;
        /* A leading zero must be needed. That also refuses the number 0, which no signature has. */
        if (!*der && (!--left || !(*++der >> 7)))
            return false;
        if (left > length)
            return false;
        CURVE_LOOP (size_t room = length; room; room--)
            *raw++ = room > left ? 0 : *der++;
    }
    return der == end;
}

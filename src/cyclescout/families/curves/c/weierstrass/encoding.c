#include "weierstrass/weierstrass.h"

CURVE_COLD void cs_weierstrass_read(uint32_t *r, size_t n, const uint8_t *bytes, size_t length)
{
    CS_TRACE((), ());
    if (length > 4 * n)
        length = 4 * n;
    CURVE_LOOP (; n; n--) {
        uint32_t word = 0;
        CURVE_LOOP (unsigned shift = 0; shift < 32 && length; shift += 8)
            word |= (uint32_t)bytes[--length] << shift;
        *r++ = word;
    }
}

CURVE_COLD void cs_weierstrass_write(uint8_t *bytes, const uint32_t *a, size_t n)
{
    CS_TRACE((), ());
    CURVE_LOOP (size_t i = 4 * n; i--;)
        *bytes++ = (uint8_t)(a[i / 4] >> 8 * (i % 4));
}

CURVE_COLD bool cs_weierstrass_read_scalar(const cs_curve *c, uint32_t *r, const uint8_t *bytes)
{
    CS_TRACE((), ());
    const size_t n = c->field->n;
    cs_weierstrass_read(r, n, bytes, 4 * n);
    return !cs_curve_is_zero(r, n) && cs_curve_is_below(r, c->order, n);
}

/* The cofactor is 1 and the identity has no such encoding, so a point on the curve has its order. */
CURVE_COLD bool cs_weierstrass_read_point(const cs_curve *c, uint32_t *entry, const uint8_t *bytes, uint32_t *scratch)
{
    CS_TRACE((), ());
    const cs_field *const f = c->field;
    const size_t w = f->words, n = f->n;
    if (*bytes++ != 4)
        return false;
    CURVE_LOOP (size_t at = 0; at != 2 * w; at += w, bytes += 4 * n) {
        uint32_t *const coordinate = entry + at;
        cs_weierstrass_read(coordinate, n, bytes, 4 * n);
        if (!cs_curve_is_below(coordinate, f->modulus, n))
            return false;
        FIELD_UNARY(enter, coordinate, coordinate, f);
        FIELD_UNARY(square, scratch + at, coordinate, f);
    }
    /* (x^2 - 3) x - y^2 + b */
    CURVE_LOOP (unsigned i = 0; i < 3; i++)
        FIELD_BINARY(subtract, scratch, scratch, c->constants + w, f);
    FIELD_BINARY(multiply, scratch, scratch, entry, f);
    FIELD_BINARY(subtract, scratch, scratch, scratch + w, f);
    FIELD_BINARY(add, scratch, scratch, c->constants + 3 * w, f);
    return cs_curve_is_zero(scratch, w);
}

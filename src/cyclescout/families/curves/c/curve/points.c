#include "curve/curve.h"

CS_ROUTINE void cs_curve_double(const cs_curve *c, uint32_t *point, size_t count)
{
    CS_TRACE((), (early, has_early));
    CS_COUNT(early, count - 1);
    CS_COUNT(has_early, count > 1);
    CURVE_LOOP (; count > 1; count--)
        c->twice_early(point, point, point, c->field);
    c->twice(point, point, point, c->field);
}

CURVE_COLD void cs_curve_from_affine(const cs_curve *c, uint32_t *point, const uint32_t *entry)
{
    CS_TRACE((), ());
    const size_t w = c->field->words;
    cs_curve_copy(point, entry, 2 * w);
    cs_curve_copy(point + 2 * w, c->constants + w, w);
}

CS_ROUTINE void cs_curve_negate(const cs_curve *c, uint32_t *point)
{
    CS_TRACE((), ());
    CURVE_LOOP (size_t i = curve_first_signed(c); i < 4; i += 3) {
        uint32_t *const x = point + i * c->field->words;
        FIELD_BINARY(subtract, x, c->constants, x, c->field);
    }
}

CS_ROUTINE void cs_curve_negate_if(const cs_curve *c, uint32_t *point, uint32_t mask)
{
    CS_TRACE((), ());
    const size_t w = c->field->words;
    uint32_t negated[CS_FIELD_MAX_WORDS];
    CURVE_LOOP (size_t i = curve_first_signed(c); i < 4; i += 3) {
        FIELD_BINARY(subtract, negated, c->constants, point + i * w, c->field);
        cs_field_select(point + i * w, negated, point + i * w, mask, w);
    }
}

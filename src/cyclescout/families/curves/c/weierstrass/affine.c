#include "weierstrass/weierstrass.h"

/* r = (x z^2, y z^3) */
static CURVE_COLD void scale(uint32_t *r, const uint32_t *a, const uint32_t *z, const cs_field *f)
{
    uint32_t power[CS_FIELD_MAX_WORDS];
    FIELD_UNARY(square, power, z, f);
    FIELD_BINARY(multiply, r, a, power, f);
    FIELD_BINARY(multiply, power, power, z, f);
    FIELD_BINARY(multiply, r + f->words, a + f->words, power, f);
}

CURVE_COLD void cs_weierstrass_finish(const cs_curve *c, uint32_t *point)
{
    CS_TRACE((), ());
    const cs_field *const f = c->field;
    const size_t w = f->words;
    curve_invert(c, point + 2 * w, point + 3 * w);
    scale(point, point, point + 2 * w, f);
    FIELD_UNARY(leave, point, point, f);
    FIELD_UNARY(leave, point + w, point + w, f);
}

/*
 * Two Jacobian points with one Z add in 5 M + 2 S, which also gives the first one with the sum's Z (Meloni). The points
 * are 2 P and a small odd multiple of P, which are neither equal nor opposite. Each Z is the last times a ratio, so one
 * inversion and the ratios make all entries affine.
 */
CURVE_COLD void cs_weierstrass_odd_multiples(const cs_curve *c, uint32_t *table, uint32_t *scratch)
{
    CS_TRACE((), (entries));
    CS_COUNT(entries, c->points);
    const cs_field *const f = c->field;
    const size_t w = f->words;
    uint32_t *const x = scratch + (c->points - 1) * w, *const y = x + w, *const z = y + w, *const t = z + w;
    uint32_t *entry = table, *ratio = scratch;

    cs_curve_from_affine(c, x, table);
    c->twice(x, x, x, f);
    scale(table + 2 * w, table, z, f);
    CURVE_LOOP (const uint32_t *last = table + 2 * w; ratio != x; ratio += w, last = entry) {
        entry += 2 * w;
        uint32_t *const rise = entry + w;
        FIELD_BINARY(subtract, ratio, last, x, f);
        FIELD_BINARY(subtract, rise, last + w, y, f);
        FIELD_BINARY(multiply, z, z, ratio, f);
        FIELD_UNARY(square, t, ratio, f);
        FIELD_BINARY(multiply, x, x, t, f);
        FIELD_BINARY(multiply, t, t, last, f);
        FIELD_UNARY(square, entry, rise, f);
        FIELD_BINARY(subtract, entry, entry, x, f);
        FIELD_BINARY(subtract, entry, entry, t, f);
        FIELD_BINARY(subtract, t, t, x, f);
        FIELD_BINARY(multiply, y, y, t, f);
        FIELD_BINARY(subtract, t, x, entry, f);
        FIELD_BINARY(multiply, rise, rise, t, f);
        FIELD_BINARY(subtract, rise, rise, y, f);
    }
    curve_invert(c, z, t);
    CURVE_LOOP (; entry != table; entry -= 2 * w) {
        scale(entry, entry, z, f);
        ratio -= w;
        FIELD_BINARY(multiply, z, z, ratio, f);
    }
}

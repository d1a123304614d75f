#include "weierstrass/weierstrass.h"

/* Whether the point's x is r modulo the order: X is r Z^2, or (r + order) Z^2 if that is below the prime. */
CS_INLINE bool has_x(const cs_curve *c, uint32_t *point, const uint32_t *r)
{
    const cs_field *const f = c->field;
    const size_t w = f->words;
    uint32_t *const t = point + w, *const z = t + w;
    if (cs_curve_is_zero(z, w))
        return false;
    FIELD_UNARY(square, z, z, f);
    /* The order is not below the prime less the order, so the second turn is the last. */
    for (const uint32_t *term = r;; term = c->order) {
        FIELD_UNARY(enter, t, term, f);
        FIELD_BINARY(multiply, t, t, z, f);
        FIELD_BINARY(subtract, point, point, t, f);
        if (cs_curve_is_zero(point, w))
            return true;
        if (!cs_curve_is_below(term, c->constants + 4 * w, f->n))
            return false;
    }
}

CURVE_COLD void cs_ecdsa_verify(const cs_curve *c, uint8_t *outcome, const uint8_t *key, const uint8_t *digest,
                                size_t digest_bytes, const uint8_t *signature, uint32_t *workspace)
{
    CS_TRACE((), ());
    const size_t n = c->field->n;
    uint32_t *const u1 = workspace, *const u2 = u1 + n + 1, *const s = u2 + n + 1;
    uint32_t *const table = s, *const sum = table + c->points * 2 * c->field->words;
    *outcome = CS_CURVE_REFUSED;
    if (!cs_weierstrass_read_scalar(c, u2, signature) || !cs_weierstrass_read_scalar(c, s, signature + 4 * n))
        return;
    cs_weierstrass_read(u1, n, digest, digest_bytes);
    c->invert(s, c->scalars, c->order_plan, s + n);
    /* Any plain number times an element is their product as a plain number, reduced. */
    FIELD_BINARY(multiply, u1, u1, s, c->scalars);
    FIELD_BINARY(multiply, u2, u2, s, c->scalars);

    const void *key_table = key;
    if (c->points) {
        if (!cs_weierstrass_read_point(c, table, key, sum)) {
            *outcome = CS_CURVE_BAD_KEY;
            return;
        }
        if (c->expand)
            c->expand(c, table, sum);
        key_table = table;
    }
    c->joint_sum(c, sum, u1, key_table);
    cs_weierstrass_read(u1, n, signature, 4 * n);
    if (has_x(c, sum, u1))
        *outcome = CS_CURVE_DONE;
}

#include "weierstrass/weierstrass.h"

CURVE_COLD cs_curve_outcome cs_ecdh_generate(const cs_curve *c, uint8_t *public_key, const uint8_t *secret,
                                             uint32_t *workspace)
{
    CS_TRACE((), ());
    const size_t n = c->field->n;
    uint32_t *const scalar = workspace, *const point = scalar + n + 1;
    if (!cs_weierstrass_read_scalar(c, scalar, secret))
        return CS_CURVE_BAD_KEY;
    cs_curve_multiply(c, point, scalar, c->base_table);
    cs_weierstrass_finish(c, point);
    public_key[0] = 4;
    cs_weierstrass_write(public_key + 1, point, n);
    cs_weierstrass_write(public_key + 1 + 4 * n, point + c->field->words, n);
    return CS_CURVE_DONE;
}

CURVE_COLD cs_curve_outcome cs_ecdh_agree(const cs_curve *c, uint8_t *shared, const uint8_t *secret,
                                          const uint8_t *peer, uint32_t *workspace)
{
    CS_TRACE((), ());
    const size_t n = c->field->n;
    uint32_t *const scalar = workspace, *const table = scalar + n + 1;
    uint32_t *const point = table + c->points * 2 * c->field->words;
    if (!cs_weierstrass_read_scalar(c, scalar, secret))
        return CS_CURVE_BAD_KEY;
    if (!cs_weierstrass_read_point(c, table, peer, point))
        return CS_CURVE_REFUSED;
    if (c->expand)
        c->expand(c, table, point);
    cs_curve_multiply(c, point, scalar, table);
    cs_weierstrass_finish(c, point);
    cs_weierstrass_write(shared, point, n);
    return CS_CURVE_DONE;
}

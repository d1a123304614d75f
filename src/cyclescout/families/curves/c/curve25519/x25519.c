#include "curve25519/curve25519.h"

CURVE_COLD void cs_curve25519_read(uint32_t *r, const uint8_t *bytes)
{
    CS_TRACE((), ());
    CURVE_LOOP (size_t i = 0; i < 8; i++, bytes += 4)
        r[i] = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

CURVE_COLD void cs_curve25519_write(uint8_t *bytes, const uint32_t *a)
{
    CS_TRACE((), ());
    CURVE_LOOP (size_t i = 0; i < 32; i++)
        bytes[i] = (uint8_t)(a[i / 4] >> 8 * (i % 4));
}

/* Writes x / z. z follows x, and the inversion's scratch follows z. */
CS_INLINE void write_quotient(const cs_curve *c, uint8_t *bytes, uint32_t *x)
{
    const cs_field *const f = c->field;
    curve_invert(c, x + f->words, x + 2 * f->words);
    FIELD_BINARY(multiply, x, x, x + f->words, f);
    FIELD_UNARY(leave, x, x, f);
    cs_curve25519_write(bytes, x);
}

CURVE_COLD cs_curve_outcome cs_x25519_agree(const cs_curve *c, uint8_t *shared, const uint8_t *secret,
                                            const uint8_t *peer, uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_field *const f = c->field;
    const size_t w = f->words;
    uint32_t *const state = workspace, *const u = state + 4 * w, *const scalar = u + w;
    curve25519_read_secret(scalar, secret);
    cs_curve25519_read(u, peer);
    u[7] &= 0x7fffffff;
    FIELD_UNARY(enter, u, u, f);
    cs_curve_copy(state, c->constants + w, w);
    cs_curve_copy(state + w, c->constants, w);
    cs_curve_copy(state + 2 * w, u, w);
    cs_curve_copy(state + 3 * w, state, w);

    /* The scalar's last bit is zero, so no swap is left at the end. */
    uint32_t above = 0;
    CURVE_LOOP (size_t place = 255; place--;) {
        const uint32_t bit = scalar[place / 32] >> place % 32 & 1, swaps = field_mask(bit ^ above);
        c->add(state, u, &swaps, f);
        above = bit;
    }
    write_quotient(c, shared, state);
    return cs_curve_is_zero(state, 8) ? CS_CURVE_REFUSED : CS_CURVE_DONE;
}

CURVE_COLD cs_curve_outcome cs_x25519_generate_by_ladder(const cs_curve *c, uint8_t *public_key, const uint8_t *secret,
                                                         uint32_t *workspace)
{
    static const uint8_t base[32] = {9};
    CS_TRACE((), ());
    return cs_x25519_agree(c, public_key, secret, base, workspace);
}

/* u = (Z + Y) / (Z - Y) */
CURVE_COLD cs_curve_outcome cs_x25519_generate_by_comb(const cs_curve *c, uint8_t *public_key, const uint8_t *secret,
                                                       uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_field *const f = c->field;
    uint32_t *const scalar = workspace, *const x = scalar + 9, *const y = x + f->words, *const z = y + f->words;
    curve25519_read_secret(scalar, secret);
    cs_curve_multiply(c, x, scalar, c->base_table);
    FIELD_BINARY(add, x, z, y, f);
    FIELD_BINARY(subtract, y, z, y, f);
    write_quotient(c, public_key, x);
    return CS_CURVE_DONE;
}

#include "ed25519/ed25519.h"

/* It overwrites the element. */
CS_INLINE bool is_zero(uint32_t *element, const cs_field *f)
{
    FIELD_UNARY(leave, element, element, f);
    return cs_curve_is_zero(element, 8);
}

CURVE_COLD bool cs_ed25519_decode(const cs_ed25519 *program, uint32_t *point, const uint8_t *bytes)
{
    CS_TRACE((), ());
    const cs_curve *const c = program->curve;
    const cs_field *const f = c->field;
    const size_t w = f->words;
    const uint32_t *const one = c->constants + w, *const d = c->constants + 4 * w, *const root = d + w;
    uint32_t *const x = point, *const y = x + w, *const t = y + 2 * w, *const u = t + w, *const v = u + w;

    cs_curve25519_read(x, bytes);
    x[7] &= 0x7fffffff;
    FIELD_UNARY(enter, y, x, f);
    FIELD_UNARY(leave, t, y, f);
    if (cs_curve_is_below(t, x, 8))
        return false;

    /* x^2 = u / v. For x = u (u v)^((prime - 5) / 8), v x^2 is u or -u if there is a root. */
    FIELD_UNARY(square, u, y, f);
    FIELD_BINARY(multiply, v, u, d, f);
    FIELD_BINARY(subtract, u, u, one, f);
    FIELD_BINARY(add, v, v, one, f);
    FIELD_BINARY(multiply, x, u, v, f);
    FIELD_UNARY(leave, x, x, f);
    cs_curve_power(x, f, program->root_plan, v + w);
    FIELD_BINARY(multiply, x, x, u, f);
    for (bool is_turned = false;; is_turned = true) {
        FIELD_UNARY(square, t, x, f);
        FIELD_BINARY(multiply, t, t, v, f);
        FIELD_BINARY(subtract, t, t, u, f);
        if (is_zero(t, f))
            break;
        if (is_turned)
            return false;
        FIELD_BINARY(multiply, x, x, root, f);
    }
    FIELD_UNARY(leave, t, x, f);
    if ((t[0] & 1) == bytes[31] >> 7)
        FIELD_BINARY(subtract, x, c->constants, x, f);
    cs_curve_copy(y + w, one, w);
    FIELD_BINARY(multiply, t, x, y, f);

    /* Only the points of order 1 and 2 have x = 0, so this finds those of order up to 8. */
    c->twice(u, point, point, f);
    c->twice(u, u, u, f);
    return !is_zero(u, f);
}

static CURVE_COLD void make_entry(const cs_curve *c, uint32_t *entry, const uint32_t *point)
{
    const cs_field *const f = c->field;
    const size_t w = f->words;
    FIELD_BINARY(add, entry, point + w, point, f);
    FIELD_BINARY(subtract, entry + w, point + w, point, f);
    FIELD_BINARY(multiply, entry + 2 * w, point + 3 * w, c->constants + 4 * w, f);
    FIELD_BINARY(add, entry + 2 * w, entry + 2 * w, entry + 2 * w, f);
    FIELD_BINARY(add, entry + 3 * w, point + 2 * w, point + 2 * w, f);
}

/* The last entry holds 2 P until its own turn. */
CURVE_COLD void cs_ed25519_odd_multiples(const cs_curve *c, uint32_t *table, uint32_t *scratch)
{
    CS_TRACE((), (entries));
    CS_COUNT(entries, c->points);
    const size_t words = 4 * c->field->words;
    uint32_t *const last = table + (c->points - 1) * words;
    c->twice(scratch + words, scratch, scratch, c->field);
    make_entry(c, last, scratch + words);
    for (uint32_t *entry = table;; entry += words) {
        make_entry(c, entry, scratch);
        if (entry == last)
            return;
        c->key_window->add(scratch, scratch, last, c->field);
    }
}

CURVE_COLD void cs_ed25519_verify(const cs_ed25519 *program, uint8_t *outcome, const uint8_t *key,
                                  const uint8_t *message, size_t message_bytes, const uint8_t *signature,
                                  uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_curve *const c = program->curve;
    uint32_t *const s = workspace, *const k = s + 9, *const table = k + 9;
    uint32_t *const sum = table + c->points * 4 * c->field->words;
    *outcome = CS_CURVE_REFUSED;
    cs_curve25519_read(s, signature + 32);
    if (!cs_curve_is_below(s, c->order, 8))
        return;
    cs_copy(table, signature, 32);
    cs_copy(table + 8, key, 32);
    cs_ed25519_hash(program, k, table, 64, message, message_bytes);

    const void *key_table = key + 32;
    if (c->points) {
        if (!cs_ed25519_decode(program, sum, key)) {
            *outcome = CS_CURVE_BAD_KEY;
            return;
        }
        c->expand(c, table, sum);
        key_table = table;
    }
    c->joint_sum(c, sum, s, key_table);
    uint8_t *const found = (uint8_t *)workspace;
    cs_ed25519_encode(c, found, sum);
    unsigned difference = 0;
    CURVE_LOOP (size_t i = 0; i < 32; i++)
        difference |= (unsigned)(found[i] ^ signature[i]);
    if (!difference)
        *outcome = CS_CURVE_DONE;
}

/*
 * Multiplication by a secret scalar, with a comb or a signed window.
 *
 * An Edwards addition has no exception. A Weierstrass addition has one if a point is the identity, or if the two are
 * equal or opposite. That happens in none but the last, for any scalar:
 *
 * No digit is zero. So the sum so far is A P and the entry is E P, where A + E and A - E are each a sum of distinct
 * powers of two with signs, and so not zero. An exception needs one of them to be a multiple of the order. Let T be
 * the sum of those powers without signs. The number m * order has that form just if (m * order + T) / 2 is whole and
 * has no bit outside T. A window's T is below the order until the last addition, so no m is left. For each comb that
 * is offered, a test tries every m up to T / order at every addition, and holds that
 * only the last can have one. No earlier sum is then the identity, and as the order is an odd prime, no double is.
 *
 * The last sum is the result or its opposite, which is not the identity. So its only exception is that of equal
 * points, which gives Z = 0. The entry is therefore always doubled too, and a mask takes that where Z is 0.
 */
#include "curve/curve.h"

/*
 * An even scalar is made odd by subtracting the order. An odd k is the sum of (2 b_i - 1) 2^i, where b_i is bit i + 1
 * of k + 2^places. That holds for a negative k too, and in two's complement the addition flips one bit that is read.
 */
CURVE_COLD void cs_curve_recode(const cs_curve *c, uint32_t *scalar)
{
    CS_TRACE((), ());
    const size_t n = c->field->n, places = c->comb->teeth * c->comb->blocks * c->comb->columns;
    scalar[n] = cs_curve_subtract_if(scalar, c->order, field_mask(~scalar[0] & 1), n);
    scalar[places / 32] ^= 1u << places % 32;
}

CS_ROUTINE uint32_t cs_curve_digit(const cs_curve_comb *comb, const uint32_t *digits, size_t column, size_t block)
{
    CS_TRACE((), (teeth));
    CS_COUNT(teeth, comb->teeth);
    const size_t count = comb->teeth, step = comb->tooth_step;
    size_t place = 1 + column * comb->column_step + block * count * step;
    uint32_t bits = 0;
    CURVE_LOOP (size_t left = count; left; left--, place += step)
        bits = bits >> 1 | digits[place / 32] >> place % 32 << 31;
    return bits >> (32 - count) ^ ((bits >> 31) - 1);
}

/* The sum takes the sign of each entry in turn, since that is cheaper than to negate an Edwards entry. */
CURVE_COLD void cs_curve_multiply(const cs_curve *c, uint32_t *sum, uint32_t *scalar, const uint32_t *table)
{
    CS_TRACE((), (columns, additions));
    const cs_field *const f = c->field;
    const cs_curve_comb *const comb = c->comb;
    const size_t w = f->words, words = curve_entry_words(c), count = (size_t)1 << (comb->teeth - 1);
    const bool is_edwards = c->coordinates == 4;
    uint32_t *const entry = sum + c->coordinates * w, is_negated = 0;
    bool has_begun = is_edwards;

    cs_curve_recode(c, scalar);
    cs_curve_copy(sum, c->constants, c->coordinates * w);
    CURVE_LOOP (size_t column = comb->columns; column--;) {
        CS_COUNT(columns, 1);
        CURVE_LOOP (size_t block = comb->blocks; block--;) {
            CS_COUNT(additions, 1);
            const uint32_t digit = cs_curve_digit(comb, scalar, column, block), is_negative = field_mask(digit >> 31);
            cs_curve_look_up(entry, table + block * count * words, words, count, digit & (uint32_t)(count - 1));
            if (has_begun) {
                cs_curve_negate_if(c, sum, is_negated ^ is_negative);
                c->add(sum, sum, entry, f);
            } else {
                cs_curve_from_affine(c, sum, entry);
            }
            is_negated = is_negative;
            has_begun = true;
        }
        if (column)
            cs_curve_double(c, sum, comb->column_step);
    }
    if (!is_edwards) {
        cs_curve_from_affine(c, entry, entry);
        c->twice(entry, entry, entry, f);
        cs_field_select(sum, entry, sum, field_mask(cs_curve_is_zero(sum + 2 * w, w)), 3 * w);
    }
    cs_curve_negate_if(c, sum, is_negated);
}

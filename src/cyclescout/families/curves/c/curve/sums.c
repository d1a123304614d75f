/* Sums of two multiples of points, for public data. The sum takes the sign of each entry, so entries stay in flash. */
#include "curve/curve.h"

CS_INLINE bool is_zero(const uint32_t *element, size_t words)
{
    return !element[0] && cs_curve_is_zero(element, words);
}

/* An Edwards point never has Z = 0, so there this is only the addition. */
CURVE_COLD void cs_curve_accumulate(const cs_curve *c, uint32_t *sum, const uint32_t *entry, cs_field_op *add)
{
    CS_TRACE((), ());
    const size_t w = c->field->words;
    const bool was_identity = is_zero(sum + 2 * w, w);
    if (!was_identity) {
        add(sum, sum, entry, c->field);
        if (!is_zero(sum + 2 * w, w) || !cs_curve_is_zero(sum, w))
            return;
    }
    cs_curve_from_affine(c, sum, entry);
    if (!was_identity)
        cs_curve_double(c, sum, 1);
}

/*
 * The scalar is the sum of (b_(i-1) - b_i) 2^i over its bits b, and the terms that are not zero alternate in sign. So
 * `width` places from such a term on make an odd digit below 2^(width - 1), and one place in width + 1 has a digit.
 * Unlike the non-adjacent form, this is read from the top and needs no array.
 */
CS_ROUTINE void cs_curve_next_digit(cs_curve_scan *scan, const uint32_t *scalar, size_t width)
{
    CS_TRACE((), (places, changes, taken));
    int32_t place = scan->next, above = scan->above, value = 0;
    scan->digit = 0;
    scan->place = -1;
    CURVE_LOOP (; width && place >= 0; place--) {
        CS_COUNT(places, 1);
        const uint32_t below = (uint32_t)place - 1;
        const int32_t bit = place ? (int32_t)(scalar[below / 32] >> below % 32 & 1) : 0;
        value = 2 * value + bit - above;
        if (bit != above) {
            CS_COUNT(changes, 1);
            scan->digit = value;
            scan->place = place;
        }
        above = bit;
        if (value) {
            CS_COUNT(taken, 1);
            width--;
        }
    }
    scan->next = place;
    scan->above = above;
}

CURVE_COLD void cs_curve_sum_by_windows(const cs_curve *c, uint32_t *sum, uint32_t *scalars, const uint32_t *key_table)
{
    CS_TRACE((), (additions, of_key, moves, flips));
    const size_t n = c->field->n;
    cs_curve_scan base, key;
    base.next = key.next = (int32_t)(32 * n);
    base.above = key.above = 0;
    cs_curve_next_digit(&base, scalars, c->base_window->width);
    cs_curve_next_digit(&key, scalars + n + 1, c->key_window->width);
    cs_curve_copy(sum, c->constants, c->coordinates * c->field->words);

    int32_t reached = 0;
    bool is_negated = false;
    for (;;) {
        cs_curve_scan *scan = &base;
        const cs_curve_window *window = c->base_window;
        const uint32_t *scalar = scalars, *table = c->base_table;
        if (key.place > base.place) {
            CS_COUNT(of_key, 1);
            scan = &key, window = c->key_window, scalar += n + 1, table = key_table;
        }
        const int32_t digit = scan->digit, place = digit ? scan->place : 0;
        if (reached > place) {
            CS_COUNT(moves, 1);
            cs_curve_double(c, sum, (size_t)(reached - place));
        }
        if (is_negated != (digit < 0)) {
            CS_COUNT(flips, 1);
            cs_curve_negate(c, sum);
        }
        if (!digit)
            return;
        CS_COUNT(additions, 1);
        reached = place;
        is_negated = digit < 0;
        const size_t index = (size_t)(is_negated ? -digit : digit) / 2;
        cs_curve_accumulate(c, sum, table + index * window->entry_words, window->add);
        cs_curve_next_digit(scan, scalar, window->width);
    }
}

CURVE_COLD void cs_curve_sum_by_combs(const cs_curve *c, uint32_t *sum, uint32_t *scalars, const uint32_t *key_table)
{
    CS_TRACE((), (columns, additions, flips));
    const cs_curve_comb *const comb = c->comb;
    const size_t words = curve_entry_words(c), count = (size_t)1 << (comb->teeth - 1);
    uint32_t *const digits[] = {scalars, scalars + c->field->n + 1};
    const uint32_t *const tables[] = {c->base_table, key_table};
    cs_curve_recode(c, digits[0]);
    cs_curve_recode(c, digits[1]);
    cs_curve_copy(sum, c->constants, c->coordinates * c->field->words);

    uint32_t is_negated = 0;
    CURVE_LOOP (size_t column = comb->columns; column--;) {
        CS_COUNT(columns, 1);
        CURVE_LOOP (size_t term = 0; term < 2 * comb->blocks; term++) {
            CS_COUNT(additions, 1);
            const uint32_t digit = cs_curve_digit(comb, digits[term % 2], column, term / 2);
            if (is_negated != digit >> 31) {
                CS_COUNT(flips, 1);
                cs_curve_negate(c, sum);
            }
            is_negated = digit >> 31;
            cs_curve_accumulate(c, sum, tables[term % 2] + (term / 2 * count + (digit & (count - 1))) * words, c->add);
        }
        if (column)
            cs_curve_double(c, sum, 1);
    }
    if (is_negated)
        cs_curve_negate(c, sum);
}

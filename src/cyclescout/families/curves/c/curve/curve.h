/*
 * What all curves share: inversion, and the multiplication of points by scalars. field/field.h describes elements,
 * plain numbers and points. Below, w is the field's `words`, and n that of a plain number.
 *
 * No branch and no address depends on a number, unless a routine says that it is for public data. Workspaces are
 * aligned to 8 bytes, and keep secrets after a call. Each curve has its own calibration, so n is no routine's size.
 */
#ifndef CS_CURVE_H
#define CS_CURVE_H

#include "field/field.h"

/* CURVE_COLD is a routine that takes little of the time, and so is compiled for size. CURVE_LOOP stays rolled. */
#if defined(__clang__)
#define CURVE_COLD CS_ROUTINE __attribute__((minsize))
#define CURVE_LOOP _Pragma("GCC unroll 1") for
#define CURVE_UNROLLED _Pragma("GCC unroll 8") for
#elif defined(__GNUC__)
#define CURVE_COLD CS_ROUTINE __attribute__((cold))
#define CURVE_LOOP for
#define CURVE_UNROLLED _Pragma("GCC unroll 8") for
#else
#define CURVE_COLD CS_ROUTINE
#define CURVE_LOOP for
#define CURVE_UNROLLED for
#endif

typedef enum { CS_CURVE_REFUSED, CS_CURVE_DONE, CS_CURVE_BAD_KEY } cs_curve_outcome;

/*
 * A scalar is written with a digit of 1 or -1 at each of teeth * blocks * columns places. One addition takes `teeth`
 * of them, at column * column_step + (block * teeth + tooth) * tooth_step. A comb has a column_step of 1, and a window
 * a tooth_step of 1 and one block.
 *
 * A table has 2^(teeth - 1) entries for each block. In entry j the top tooth is 1, and tooth i is 1 if j has bit i and
 * -1 if not. So a window's table is P, 3 P, 5 P and so on. An entry is the `b` of the curve's affine addition.
 */
typedef struct {
    size_t teeth, blocks, columns, tooth_step, column_step;
} cs_curve_comb;

/* A table of the odd multiples below 2^(width - 1), and the formula that adds one. */
typedef struct {
    size_t width, entry_words;
    cs_field_op *add;
} cs_curve_window;

typedef struct cs_curve cs_curve;

/* Turns a plain number below the modulus into the element of its inverse. 0 stays 0. */
typedef void cs_curve_inversion(uint32_t *x, const cs_field *f, const void *plan, uint32_t *scratch);

/* Fills a table with `points` odd multiples. */
typedef void cs_curve_expansion(const cs_curve *c, uint32_t *table, uint32_t *scratch);

/* For public data: sum = a G + b Q, from Q's table. `scalars` holds a and b in n + 1 words each, and is overwritten. */
typedef void cs_curve_joint_sum(const cs_curve *c, uint32_t *sum, uint32_t *scalars, const uint32_t *key_table);

/* What a program never uses is null. */
struct cs_curve {
    const cs_field *field, *scalars;
    const uint32_t *order;     /* a plain number */
    const uint32_t *constants; /* the identity, which begins with the elements 0 and 1; then the curve's own */
    size_t coordinates;        /* 3 on a Weierstrass curve, and 4 on an Edwards curve */
    cs_field_op *twice;
    cs_field_op *twice_early; /* where only another doubling follows */
    cs_field_op *add;         /* of a table's entry; or the ladder's step */
    cs_curve_inversion *invert;
    const void *field_plan, *order_plan;
    const uint32_t *base_table;
    const cs_curve_comb *comb;
    size_t points; /* of the table that is made in the workspace */
    cs_curve_expansion *expand;
    cs_curve_joint_sum *joint_sum;
    const cs_curve_window *base_window, *key_window;
};

/* These take at least one word. */
void cs_curve_copy(uint32_t *r, const uint32_t *a, size_t words);
bool cs_curve_is_zero(const uint32_t *a, size_t words);

bool cs_curve_is_below(const uint32_t *a, const uint32_t *b, size_t n);

/* x -= a & mask. Returns all ones after a borrow. */
uint32_t cs_curve_subtract_if(uint32_t *x, const uint32_t *a, uint32_t mask, size_t n);

/*
 * Raises to any power, of which inversion is one. The plan is two bytes a step, up to a zero. The first is a count of
 * squarings. The second has the slot to multiply by in its low half, and the slot that keeps the result in its high
 * half. The scratch is the four slots, and x starts in slot 0.
 */
cs_curve_inversion cs_curve_power;

/* By the bits of a limb. The short ones need no long multiplication. The scratch is four words for each limb. */
cs_curve_inversion cs_curve_divsteps_15, cs_curve_divsteps_30;

typedef struct {
    uint32_t limbs, batches;
    uint32_t inverse; /* -1 / modulus, modulo 2^32 */
    int32_t modulus[26];
} cs_curve_divsteps_plan;

/* For a count of at least 1. */
void cs_curve_double(const cs_curve *c, uint32_t *point, size_t count);

/* Only on a Weierstrass curve. The point may begin where the entry does. */
void cs_curve_from_affine(const cs_curve *c, uint32_t *point, const uint32_t *entry);

void cs_curve_negate_if(const cs_curve *c, uint32_t *point, uint32_t mask);

/* Turns a scalar below 2^places into its digits, which take n + 1 words. */
void cs_curve_recode(const cs_curve *c, uint32_t *scalar);

/* The entry's index in its low bits. The high bits are ones if the entry is to be subtracted. */
uint32_t cs_curve_digit(const cs_curve_comb *comb, const uint32_t *digits, size_t column, size_t block);

/* Reads every entry. There are at most 128, of at least 8 words. */
void cs_curve_look_up(uint32_t *r, const uint32_t *table, size_t words, size_t count, uint32_t index);

/*
 * sum = scalar P, from P's table. P has the curve's order, and on a Weierstrass curve the scalar lies from 1 to the
 * order less 1. It has n + 1 words of room, and is overwritten. Three elements after the sum are scratch.
 */
void cs_curve_multiply(const cs_curve *c, uint32_t *sum, uint32_t *scalar, const uint32_t *table);

/* The rest is for public data. A Weierstrass point may be the identity here. */

void cs_curve_negate(const cs_curve *c, uint32_t *point);
void cs_curve_accumulate(const cs_curve *c, uint32_t *sum, const uint32_t *entry, cs_field_op *add);

typedef struct {
    int32_t next;         /* the highest place that is not yet read */
    int32_t above;        /* the scalar's bit there */
    int32_t digit, place; /* odd; or 0 at -1, when none is left */
} cs_curve_scan;

void cs_curve_next_digit(cs_curve_scan *scan, const uint32_t *scalar, size_t width);

/* By sliding windows; and by the curve's comb, for a Q that has the curve's order. */
cs_curve_joint_sum cs_curve_sum_by_windows, cs_curve_sum_by_combs;

/* The first of the coordinates that change their sign with the point. On an Edwards curve, the other is 3 further. */
CS_INLINE size_t curve_first_signed(const cs_curve *c)
{
    return 4 - c->coordinates;
}

/* An entry has one coordinate less than a point. */
CS_INLINE size_t curve_entry_words(const cs_curve *c)
{
    return (c->coordinates - 1) * c->field->words;
}

CS_INLINE void curve_invert(const cs_curve *c, uint32_t *element, uint32_t *scratch)
{
    FIELD_UNARY(leave, element, element, c->field);
    c->invert(element, c->field, c->field_plan, scratch);
}

#endif

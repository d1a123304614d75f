/*
 * The quadratic loops, in which nearly all the time goes.
 *
 * A kernel is a way to multiply two digits (step_*.h), a number of rows, whose multipliers and carries stay in
 * registers for a whole pass over the other operand, and a number of columns to a loop. Each variant's file chooses
 * these and includes routines.h. A step for one instruction set is portable C elsewhere, which the host traces.
 *
 * Numbers are arrays of digits, one to a word, least significant first. Lengths are multiples of CS_BLOCK and of the
 * kernel's rows; one with 64-bit digits (pairs.h) counts all of these in limbs.
 * t overlaps no operand. Branches and addresses depend on lengths alone.
 */
#ifndef CS_KERNEL_H
#define CS_KERNEL_H

#include "ct/ct.h"

/* t[0, n + rows) = t[0, n) + a x, where x has `rows` digits. */
typedef void cs_add_product(cs_limb *t, const cs_limb *a, size_t n, const cs_limb *x, size_t rows);

/* t[0, 2n) = a^2. */
typedef void cs_square(cs_limb *t, const cs_limb *a, size_t n);

/*
 * Montgomery's reduction, without its final subtraction: R is the radix to the power n, `inverse` is -1 / m modulo the
 * radix, and q < R makes the sum divisible by R. Both return the bit that does not fit.
 *
 * cs_reduce leaves (t + q m) / R in t[n, 2n). cs_interleave leaves (a b + q m) / R in t[1, n + 1), and uses one more
 * digit for each of the kernel's rows.
 */
typedef cs_limb cs_reduce(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse);
typedef cs_limb cs_interleave(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_limb *m, size_t n,
                              cs_limb inverse);

/* One row of 32-bit limbs, with the contract of cs_mp_addmul_1, which is the portable one. */
typedef cs_limb cs_row(cs_limb *t, const cs_limb *a, size_t n, cs_limb x);
cs_row cs_row_halves, cs_row_thumb, cs_row_umaal, cs_row_mac;

#endif

/*
 * Routines on blocks of 1024 bits, which are the primes of RSA-2048. scripts/kernels writes them in assembly, with
 * nearly every loop unrolled. A result overlaps no operand unless its comment allows it. Their time is constant.
 */
#ifndef CS_BLOCK_H
#define CS_BLOCK_H

#include "assembly/naked.h"
#include "ct/ct.h"

enum { CS_BLOCK_LIMBS = 32 };

/* Two blocks of t = a b, or a^2. */
#define CS_BLOCK_PRODUCT(name) void name(CS_TAKES cs_limb *t, CS_TAKES const cs_limb *a, CS_TAKES const cs_limb *b)
#define CS_BLOCK_SQUARE(name) void name(CS_TAKES cs_limb *t, CS_TAKES const cs_limb *a)

/* Adds to two blocks of t the multiple q m that clears the first, and leaves q there. Returns the carry. */
#define CS_BLOCK_REDUCE(name) cs_limb name(CS_TAKES cs_limb *t, CS_TAKES const cs_limb *m, CS_TAKES cs_limb inverse)

/* A product or a square, its reduction, and the subtraction of m after a carry. r may be a or b. */
#define CS_BLOCK_MONTGOMERY_PRODUCT(name)                                                                          \
    void name(CS_TAKES cs_limb *r, CS_TAKES const cs_limb *a, CS_TAKES const cs_limb *m, CS_TAKES cs_limb inverse,     \
              CS_TAKES const cs_limb *b)
#define CS_BLOCK_MONTGOMERY_SQUARE(name)                                                                           \
    void name(CS_TAKES cs_limb *r, CS_TAKES const cs_limb *a, CS_TAKES const cs_limb *m, CS_TAKES cs_limb inverse)

/* t += a + carry. The carry may be any limb, and the next is returned. */
#define CS_BLOCK_ACCUMULATE(name) cs_limb name(CS_TAKES cs_limb *t, CS_TAKES const cs_limb *a, CS_TAKES cs_limb carry)

/* A cs_select, for entries of whole blocks. */
#define CS_BLOCK_SELECT(name)                                                                                          \
    const cs_limb *name(CS_TAKES cs_limb *room, CS_TAKES const cs_limb *table, CS_TAKES size_t entries,                \
                        CS_TAKES size_t index, CS_TAKES size_t n)

/* A naked function names none of its parameters. */
#ifdef __GNUC__
#define CS_TAKES __attribute__((unused))
#else
#define CS_TAKES
#endif

#endif

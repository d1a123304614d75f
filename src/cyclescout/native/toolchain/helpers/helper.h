/*
 * The functions that a compiler calls for what a core has no instruction for. They are not traced: their cycles count
 * toward their caller, and their code and stack toward every program that reaches them.
 *
 * Multiplication and shifts take the same time on all operands. Division does not.
 */
#ifndef HELPER_H
#define HELPER_H

#include <stddef.h>
#include <stdint.h>

/* Link-time optimisation makes its calls to these only after it has dropped what seems unused. */
#define HELPER __attribute__((weak, used))
#if __has_attribute(no_stack_protector)
#define NO_PROTECTOR no_stack_protector
#else
#define NO_PROTECTOR optimize("no-stack-protector")
#endif
#define INLINE static inline __attribute__((always_inline))

/* From the compiler's own macros, so that firmware needs no flag of ours to get the right helpers. */
#if defined(__arm__) || defined(__riscv_mul) || defined(__riscv_zmmul)
#define HAS_MULTIPLY
#if defined(__thumb2__) || !defined(__thumb__)
#define HAS_LONG_MULTIPLY
#endif
#endif
#if defined(__ARM_FEATURE_IDIV) || defined(__riscv_div)
#define HAS_DIVIDE
#endif

#ifdef __arm__
#define NAMED(libgcc, aeabi) aeabi
#else
#define NAMED(libgcc, aeabi) libgcc
#endif

/* Hides a value, so that the compiler turns no mask into a branch and no sum back into a product. */
INLINE uint32_t opaque(uint32_t x)
{
    __asm__("" : "+r"(x));
    return x;
}

/* All ones if that bit of x is set. The shift of a negative number is arithmetic in GCC and clang. */
INLINE uint32_t bit_mask(uint32_t x, unsigned bit)
{
    return opaque((uint32_t)((int32_t)(x << (31 - bit)) >> 31));
}

INLINE uint32_t high(uint64_t x)
{
    return (uint32_t)(x >> 32);
}

INLINE uint64_t joined(uint32_t high_word, uint32_t low_word)
{
    return (uint64_t)high_word << 32 | low_word;
}

#endif

/*
 * Words in memory, and requests to the compiler.
 *
 * Both schemes rely on two things that C leaves to the compiler: >> copies the sign, and a narrowing cast wraps.
 */
#ifndef CS_LATTICE_WORDS_H
#define CS_LATTICE_WORDS_H

#include "keccak/words.h"

/* LATTICE_EACH is for a count of at most 16 that is a constant once its function is inlined. */
#if defined(__GNUC__) && !defined(CS_TRACING) && !defined(__SANITIZE_ADDRESS__)
#define LATTICE_EACH(i, times) _Pragma("GCC unroll 16") for (unsigned i = 0; i < (times); i++)
#define LATTICE_ROLLED KECCAK_ROLLED
#else
#define LATTICE_EACH(i, times) for (unsigned i = 0; i < (times); i++)
#define LATTICE_ROLLED
#endif
#ifdef __clang__
/* Unrolling is a request. Where it is declined, the cycles show it. */
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

/* Hides that a value is a bit or a mask, or the compiler may turn its use into a branch. */
CS_INLINE uint32_t lattice_opaque(uint32_t x)
{
#ifdef __GNUC__
    __asm__("" : "+r"(x));
#endif
    return x;
}

/*
 * `x`, as if it had only now been computed from `after`. A compiler that widens a factor once, outside its loop, then
 * multiplies all 64 bits of it.
 */
CS_INLINE int32_t lattice_after(int32_t x, int32_t after)
{
#ifdef __GNUC__
    __asm__("" : "+r"(x) : "r"(after));
#endif
    (void)after;
    return x;
}

/* Finishes three running sums before the next loads. A compiler that starts all terms at once runs out of registers. */
CS_INLINE void lattice_complete(int32_t *first, int32_t *second, int32_t *third)
{
#ifdef __GNUC__
    __asm__ volatile("" : "+r"(*first), "+r"(*second), "+r"(*third) : : "memory");
#endif
    (void)first, (void)second, (void)third;
}

/* Little-endian word `index` of memory of any type that is aligned to 4 bytes. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef uint32_t __attribute__((may_alias)) lattice_any_word;

CS_INLINE uint32_t lattice_word(const void *p, size_t index)
{
    return ((const lattice_any_word *)p)[index];
}

CS_INLINE void lattice_clear_word(void *p, size_t index)
{
    ((lattice_any_word *)p)[index] = 0;
}
#else
CS_INLINE uint32_t lattice_word(const void *p, size_t index)
{
    return keccak_load_word((const uint8_t *)p + 4 * index);
}

CS_INLINE void lattice_clear_word(void *p, size_t index)
{
    keccak_store_word((uint8_t *)p + 4 * index, 0);
}
#endif

/* Any addresses, and a positive multiple of 4 bytes. */
CS_INLINE void lattice_copy(uint8_t *output, const uint8_t *input, size_t bytes)
{
    const uint8_t *const end = input + bytes;
    LATTICE_ROLLED
    do {
        keccak_store_word(output, keccak_load_word(input));
        output += 4;
    } while ((input += 4) != end);
}

/* Zero if they are equal. It takes what lattice_copy does, and reads all whatever it finds. */
CS_INLINE uint32_t lattice_difference(const uint8_t *one, const uint8_t *other, size_t bytes)
{
    const uint8_t *const end = one + bytes;
    uint32_t difference = 0;
    LATTICE_ROLLED
    do {
        difference = lattice_opaque(difference | (keccak_load_word(one) ^ keccak_load_word(other)));
        other += 4;
    } while ((one += 4) != end);
    return difference;
}

/* Aligned memory, and a positive multiple of 32 bytes. */
CS_INLINE void lattice_clear(void *memory, size_t bytes)
{
    uint8_t *place = memory, *const end = place + bytes;
    LATTICE_ROLLED
    do {
        LATTICE_EACH(i, 8)
            lattice_clear_word(place, i);
    } while ((place += 32) != end);
}

#endif

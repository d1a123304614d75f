/* Words in memory, rotations, and requests to the compiler. */
#ifndef CS_SYMMETRIC_WORDS_H
#define CS_SYMMETRIC_WORDS_H

#include "extensions/rotate.h"
#include "routine.h"

/* Tracing and the sanitizers gain nothing from unrolling, and would take many times as long to compile. */
#if defined(__GNUC__) && !defined(CS_TRACING) && !defined(__SANITIZE_ADDRESS__)
#define CS_PRAGMA(text) _Pragma(#text)
#define CS_UNROLL_BY(count) CS_PRAGMA(GCC unroll count)
#else
#define CS_UNROLL_BY(count)
#endif
#ifdef __clang__
/* Unrolling is a request. Where it is declined, the cycles show it. */
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
/* Left to itself, a compiler unrolls some loops and adds a remainder, whose cycles no event counts. */
#define CS_ROLLED CS_UNROLL_BY(1)
/* For a loop without a condition, on which GCC refuses the pragma. */
#ifdef __clang__
#define CS_ROLLED_ENDLESS CS_ROLLED
#else
#define CS_ROLLED_ENDLESS
#endif
#define CS_EACH(i, times) CS_UNROLL_BY(times) for (unsigned i = 0; i < times; i++)
/* Too long to inline, but no routine: it counts toward its caller. */
#define CS_HELPER static CS_ROUTINE

/* Hides that a value is a mask, or the compiler may turn its use back into a branch. */
CS_INLINE uint32_t cs_opaque(uint32_t x)
{
#ifdef __GNUC__
    __asm__("" : "+r"(x));
#endif
    return x;
}

/*
 * Keeps a partial sum as written. A 64-bit core is taken to be wide, so that the longest chain sets its pace, and a
 * compiler that regroups the sum does not know which terms come late.
 */
#ifdef CS_HAS_64_BIT
#define CS_GROUPED(x) cs_opaque(x)
#else
#define CS_GROUPED(x) (x)
#endif

/* ROL and ROR on a core that has them, and shifts otherwise. The count is taken modulo the width. */
#define cs_rotl32(x, count) cs_rol32((uint32_t)(x), (unsigned)(count))
#define cs_rotr32(x, count) cs_ror32((uint32_t)(x), (unsigned)(count))
#define cs_rotr64(x, count) cs_ror64((uint64_t)(x), (unsigned)(count))

/* Its bytes in reverse order. */
CS_INLINE uint32_t cs_swap32(uint32_t x)
{
    return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

/* Byte 0 is the least significant. */
CS_INLINE uint32_t cs_byte(uint32_t x, unsigned place)
{
    return x >> 8 * place & 0xff;
}

/* These take any address. */

CS_INLINE uint32_t cs_load_le32(const uint8_t *p)
{
    return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

CS_INLINE uint32_t cs_load_be32(const uint8_t *p)
{
    return p[3] | (uint32_t)p[2] << 8 | (uint32_t)p[1] << 16 | (uint32_t)p[0] << 24;
}

CS_INLINE uint64_t cs_load_be64(const uint8_t *p)
{
    return (uint64_t)cs_load_be32(p) << 32 | cs_load_be32(p + 4);
}

CS_INLINE void cs_store_le32(uint8_t *p, uint32_t x)
{
    p[0] = (uint8_t)x;
    p[1] = (uint8_t)(x >> 8);
    p[2] = (uint8_t)(x >> 16);
    p[3] = (uint8_t)(x >> 24);
}

CS_INLINE void cs_store_be32(uint8_t *p, uint32_t x)
{
    p[0] = (uint8_t)(x >> 24);
    p[1] = (uint8_t)(x >> 16);
    p[2] = (uint8_t)(x >> 8);
    p[3] = (uint8_t)x;
}

CS_INLINE void cs_store_be64(uint8_t *p, uint64_t x)
{
    cs_store_be32(p, (uint32_t)(x >> 32));
    cs_store_be32(p + 4, (uint32_t)x);
}

/* Little-endian word `index` of memory that is aligned to 4 bytes: one instruction on every core. */
#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
typedef uint32_t __attribute__((may_alias)) cs_any_word;

CS_INLINE uint32_t cs_get_word(const void *p, size_t index)
{
    return ((const cs_any_word *)p)[index];
}

CS_INLINE void cs_put_word(void *p, size_t index, uint32_t x)
{
    ((cs_any_word *)p)[index] = x;
}
#else
CS_INLINE uint32_t cs_get_word(const void *p, size_t index)
{
    return cs_load_le32((const uint8_t *)p + 4 * index);
}

CS_INLINE void cs_put_word(void *p, size_t index, uint32_t x)
{
    cs_store_le32((uint8_t *)p + 4 * index, x);
}
#endif

#endif

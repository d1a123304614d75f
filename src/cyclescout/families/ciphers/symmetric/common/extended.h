/*
 * Variants with the custom instructions of extensions/. A cipher's rounds are written once, and take a constant `uses`:
 * the flags below for the instructions that they may use. Its `extended.c` makes the routines for each set of flags.
 */
#ifndef CS_SYMMETRIC_EXTENDED_H
#define CS_SYMMETRIC_EXTENDED_H

#include "extensions/rolx.h"
#include "extensions/sbox.h"
#include "symmetric/common/words.h"

/* A target gets the variants that it can run. A workstation gets all, with the instructions' twins in plain C. */
#if defined(__x86_64__) || defined(__aarch64__) || defined(__linux__)
#define CS_BUILDS_ALL
#endif

/* A flag is 0 in a build that has no variant with it. */
#define CS_ORDINARY 0u
#if defined(CS_BUILDS_ALL) || defined(CS_HAS_ROLX)
#define CS_ROLX 1u
#else
#define CS_ROLX 0u
#endif
#if defined(CS_BUILDS_ALL) || defined(CS_HAS_SBOX)
#define CS_SBOX 2u
#define CS_SBOX_TABLE _Alignas(CS_SBOX_ALIGNMENT)
#else
#define CS_SBOX 0u
#define CS_SBOX_TABLE
#endif
#if defined(CS_BUILDS_ALL) || defined(CS_HAS_XBOX)
#define CS_XBOX 4u
#else
#define CS_XBOX 0u
#endif
#if defined(CS_BUILDS_ALL) || defined(CS_HAS_MULMOD)
#define CS_MULMOD 8u
#else
#define CS_MULMOD 0u
#endif

/* With a flag of 0 this is constant even without optimisation. */
#define CS_USES(uses, flag) ((flag) != 0 && ((uses) & (flag)) != 0)

/* These are macros because `count`, `cache` and `byte` go into the instruction, even without optimisation. */

/* sum ^ x turned left. */
#define CS_XOR_TURNED(uses, sum, x, count)                                                                             \
    (CS_USES(uses, CS_ROLX) ? cs_rolx32(sum, x, count) : (sum) ^ cs_rotl32(x, count))

/* x turned left. Where the core has no ROL, ROLX on a zero beats two shifts. */
#ifdef CS_HAS_ROTATE
#define CS_TURNED(uses, x, count) ((void)(uses), cs_rotl32(x, count))
#else
#define CS_TURNED(uses, x, count) (CS_USES(uses, CS_ROLX) ? cs_rolx32((uint32_t)0, x, count) : cs_rotl32(x, count))
#endif

/*
 * The entry that a byte of x selects. An S-box cache holds one table and is emptied for another, so a kernel keeps each
 * cache to one table. The aliased form serves further tables, and those that change, from the data cache.
 */
#define CS_ENTRY(uses, table, x, cache, byte)                                                                          \
    (CS_USES(uses, CS_SBOX) ? cs_sbox(table, x, cache, byte) : (table)[cs_byte(x, byte)])

/* Has both computed before either is used. The compiler puts a custom instruction right after what it waits for. */
#if defined(__GNUC__) && defined(__riscv)
#define CS_BOTH_READY(a, b) __asm__("" : "+r"(a), "+r"(b))
#else
#define CS_BOTH_READY(a, b) ((void)0)
#endif

/*
 * Where a cipher's state starts in its context, so that the tables `offset` bytes into it are aligned for SBOX. Such a
 * context is 1,020 bytes longer than its state, and cannot be moved once it has a key.
 */
CS_INLINE void *cs_aligned_state(const void *context, size_t offset)
{
    return (uint8_t *)context + (-((uintptr_t)context + offset) & (CS_SBOX_ALIGNMENT - 1));
}

#endif

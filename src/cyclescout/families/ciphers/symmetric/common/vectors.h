/*
 * Vectors of 32-bit words, which take C's operators. Each type exists only where its macro does.
 *
 * On a core without vector registers the compiler splits a pair into two words, and so interleaves their work.
 */
#ifndef CS_SYMMETRIC_VECTORS_H
#define CS_SYMMETRIC_VECTORS_H

#include <stdint.h>

#ifdef __GNUC__
#define CS_VECTOR_64
typedef uint32_t cs_words_2 __attribute__((vector_size(8)));
#endif

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON))
#define CS_VECTOR_128
typedef uint32_t cs_words_4 __attribute__((vector_size(16)));
#endif

#if defined(__GNUC__) && defined(__AVX2__)
#define CS_VECTOR_256
typedef uint32_t cs_words_8 __attribute__((vector_size(32)));
#endif

#endif

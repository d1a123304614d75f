/*
 * Conventions of the library.
 *
 * It is freestanding C11: no libc, no heap, no writable globals, no recursion. Memory comes from the caller.
 *
 * A routine is a CS_ROUTINE function named cs_*. It is never inlined, and has a macromodel of its own; a CS_INLINE
 * helper counts as part of the routine that uses it. Before it does any work, a routine declares what its own cycles
 * depend on:
 *
 *     CS_TRACE((sizes), (events));
 *
 * The sizes are up to three of its variables. The events are up to four names for what depends on the data, each
 * counted with CS_COUNT. Every branch that the sizes do not decide needs an event.
 *
 * Another declaration lets the host run equal work once. The spans are all that the routine reads or leaves:
 *
 *     CS_TRACE_SHARED((sizes), (events), spans...);
 *
 * On a target, all of these compile to nothing. The tracer sets CS_TRACING, and brings its own definitions.
 */
#ifndef CS_ROUTINE_H
#define CS_ROUTINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#if defined(__thumb2__) || defined(__riscv_compressed)
/* Its cycles depend on which instructions lie across two words. GCC ignores -falign-functions at -Os. */
#define CS_ROUTINE __attribute__((noinline, aligned(4)))
#else
#define CS_ROUTINE __attribute__((noinline))
#endif
#define CS_INLINE static inline __attribute__((always_inline))
#ifndef CS_UNROLL
#define CS_UNROLL _Pragma("GCC unroll 4")
#endif
#else
#define CS_ROUTINE
#define CS_INLINE static inline
#define CS_UNROLL
#endif

#ifndef CS_TRACING
#define CS_TRACE(sizes, events) ((void)0)
#define CS_TRACE_SHARED(sizes, events, ...) ((void)0)
#define CS_COUNT(event, times) ((void)0)
#endif

#endif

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
 * Three other declarations let the host skip work; tracer/c/trace_hooks.h says how:
 *
 *     CS_TRACE_KERNEL((sizes), (events), contract);    its result is plain arithmetic on its operands
 *     CS_TRACE_SHARED((sizes), (events), spans...);    the spans are all that it reads and all that it leaves
 *     CS_TRACE_POWER((events), power, spans...);       a shared routine whose result is a modular power; once it has
 *                                                      read its base, it says CS_TRACE_REST_OF_POWER
 *
 * On a target, all of these compile to nothing.
 */
#ifndef CS_ROUTINE_H
#define CS_ROUTINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define CS_ROUTINE __attribute__((noinline))
#define CS_INLINE static inline __attribute__((always_inline))
#ifndef CS_UNROLL
#define CS_UNROLL _Pragma("GCC unroll 4")
#endif
#else
#define CS_ROUTINE
#define CS_INLINE static inline
#define CS_UNROLL
#endif

#ifdef CS_TRACING
#include "trace_hooks.h"
#else
#define CS_TRACE(sizes, events) ((void)0)
#define CS_TRACE_KERNEL(sizes, events, contract) ((void)0)
#define CS_TRACE_SHARED(sizes, events, ...) ((void)0)
#define CS_TRACE_POWER(events, power, ...) ((void)0)
#define CS_TRACE_REST_OF_POWER() ((void)0)
#define CS_COUNT(event, times) ((void)0)
#endif

#endif

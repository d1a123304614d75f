/*
 * Times the library's routines on a board. README.md says how to build it and what to do with its log.
 */
#ifndef CS_BENCH_H
#define CS_BENCH_H

#include <stdint.h>

/* Yours: a counter that goes up each cycle, or each 16th at least. It may wrap, but no call may outlast it. */
uint32_t cs_bench_cycles(void);

/* Yours: sends text to a console. It must be done with the processor when it returns. */
void cs_bench_print(const char *text);

/* Prints a line for each call that it times, and returns how many gave a wrong result. */
unsigned cs_bench_run(void);

/* The counter's width. If a call outlasts a narrow counter, the log is refused. */
#ifndef CS_BENCH_COUNTER_BITS
#define CS_BENCH_COUNTER_BITS 32
#endif

/* The fastest of this many tries counts, which leaves out interrupts and cold caches. */
#ifndef CS_BENCH_TRIES
#define CS_BENCH_TRIES 3
#endif

/* For a small flash: build and run parts 1 to CS_BENCH_PARTS in turn, and import their logs together. */
#ifndef CS_BENCH_PARTS
#define CS_BENCH_PARTS 1
#endif
#ifndef CS_BENCH_PART
#define CS_BENCH_PART 1
#endif

#endif

/* Times calls with this computer's own counter. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef void routine(size_t, size_t, size_t, size_t, size_t, size_t, size_t, size_t);

typedef struct {
    routine *function;
    size_t arguments[8];
} call;

/* In ticks of the counter, all read the same way. */
typedef struct {
    uint64_t empty, chain, work;
} sample;

const size_t chain_cycles = 8192;

/* Nothing moves across the read. CPUID would do too, but a virtual machine traps it for thousands of cycles. */
static inline uint64_t counter(void)
{
    uint64_t low, high = 0;
#if defined(__x86_64__)
    __asm__ volatile("mfence; lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
#elif defined(__aarch64__)
    __asm__ volatile("dsb ish; isb; mrs %0, cntvct_el0; isb" : "=r"(low) : : "memory");
#endif
    return high << 32 | low;
}

static void nothing(void)
{
}

/* Each addition waits for the last, so they take one cycle each whatever the clock: a ruler for the counter. */
static void chain(size_t value)
{
    for (size_t done = 0; done < chain_cycles; done += 64)
#if defined(__x86_64__)
        __asm__ volatile(".rept 64; add %0, %0; .endr" : "+r"(value));
#elif defined(__aarch64__)
        __asm__ volatile(".rept 64\n add %0, %0, %0\n .endr" : "+r"(value));
#endif
}

__attribute__((noinline)) uint64_t time_call(const volatile call *c)
{
    const volatile size_t *a = c->arguments;
    uint64_t start = counter();
    c->function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    return counter() - start;
}

/* Every sample starts from the same memory. */
void take_samples(sample *samples, size_t count, const call *work, void *memory, const void *initial, size_t bytes)
{
    const call empty = {(routine *)(void *)nothing, {0}}, ruler = {(routine *)(void *)chain, {1}};
    for (size_t i = 0; i < count; i++) {
        memcpy(memory, initial, bytes);
        samples[i].chain = time_call(&ruler);
        samples[i].empty = time_call(&empty);
        samples[i].work = time_call(work);
    }
}

uint64_t read_counter(void)
{
    return counter();
}

/* Calls a driver, and stands in for the little of libc that libraries need. It is as quick as a good one. */
#include "driver.h"

/* A library may bring its own. */
#define PROVIDE(type, name) __attribute__((weak, section(".runtime_code." #name))) type name

typedef uint32_t __attribute__((may_alias)) word;

PROVIDE(void *, memset)(void *to, int value, size_t size)
{
    uint8_t *at = to, *end = at + size;
    if (!((uintptr_t)at & 3)) {
        word filling = 0x01010101u * (uint8_t)value;
        for (word *w = to; end - at >= 16; at += 16, w += 4)
            w[0] = w[1] = w[2] = w[3] = filling;
        for (; end - at >= 4; at += 4)
            *(word *)at = filling;
    }
    while (at != end)
        *at++ = (uint8_t)value;
    return to;
}

PROVIDE(void *, memcpy)(void *to, const void *from, size_t size)
{
    uint8_t *at = to, *end = at + size;
    const uint8_t *source = from;
    if (!(((uintptr_t)to | (uintptr_t)from) & 3)) {
        for (; end - at >= 16; at += 16, source += 16) {
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i++)
                ((word *)at)[i] = ((const word *)source)[i];
        }
        for (; end - at >= 4; at += 4, source += 4)
            *(word *)at = *(const word *)source;
    }
    while (at != end)
        *at++ = *source++;
    return to;
}

PROVIDE(void *, memmove)(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size--)
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

PROVIDE(int, memcmp)(const void *left, const void *right, size_t size)
{
    for (const uint8_t *a = left, *b = right; size--; a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}

PROVIDE(size_t, strlen)(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

PROVIDE(int, strncmp)(const char *a, const char *b, size_t most)
{
    for (; most && *a && *a == *b; most--)
        a++, b++;
    return most ? (uint8_t)*a - (uint8_t)*b : 0;
}

PROVIDE(int, strcmp)(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }

PROVIDE(void, abort)(void) { __builtin_trap(); }
PROVIDE(void, __stack_chk_fail)(void) { __builtin_trap(); }
PROVIDE(void, __assert_func)(const char *file, int line, const char *function, const char *claim)
{
    (void)file, (void)line, (void)function, (void)claim;
    __builtin_trap();
}

__attribute__((weak, section(".runtime_data"))) uintptr_t __stack_chk_guard;

/* A heap with a list of free blocks for each small size, and one for all large ones. What counts as RAM is the bytes
 * that were asked for, without headers or holes. */
typedef struct block {
    struct block *next;
    size_t size;
} block;

#define LISTS 128

__attribute__((section(".runtime_data"))) static struct {
    block *top, *end, *unused[LISTS];
    size_t used, peak;
    void *prepared;
    uint32_t noise;
} state;

#define UNITS(size) (((size) + sizeof(block) - 1) / sizeof(block))
#define LIST(size) (&state.unused[UNITS(size) < LISTS ? UNITS(size) : 0])

PROVIDE(void *, malloc)(size_t size)
{
    block **link = LIST(size), *taken;
    while (*link && UNITS((*link)->size) != UNITS(size))
        link = &(*link)->next;
    if ((taken = *link)) {
        *link = taken->next;
    } else if (UNITS(size) < (size_t)(state.end - state.top)) {
        taken = state.top;
        state.top += 1 + UNITS(size);
    } else {
        return NULL;
    }
    taken->size = size;
    state.used += size;
    state.peak = state.used > state.peak ? state.used : state.peak;
    return taken + 1;
}

PROVIDE(void, free)(void *memory)
{
    if (!memory)
        return;
    block *freed = (block *)memory - 1, **list = LIST(freed->size);
    state.used -= freed->size;
    freed->next = *list;
    *list = freed;
}

PROVIDE(void *, calloc)(size_t count, size_t size)
{
    void *memory = malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

PROVIDE(void *, realloc)(void *memory, size_t size)
{
    void *moved = malloc(size);
    if (memory && moved) {
        size_t old_size = ((block *)memory - 1)->size;
        memcpy(moved, memory, old_size < size ? old_size : size);
        free(memory);
    }
    return moved;
}

/* Marsaglia's xorshift. */
PROVIDE(int, driver_random)(uint8_t *output, size_t length)
{
    uint32_t x = state.noise;
    while (length--) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
        *output++ = (uint8_t)x;
    }
    state.noise = x;
    return 0;
}

typedef void *preparation(const void *job);
typedef int operation(uint8_t *output, const void *job, void *prepared);

/* Not timed. It prepares even if the timed call will again, so that tables which a library fills once are there. */
PROVIDE(void, driver_set_up)(block *arena, size_t arena_bytes, preparation *prepare, const void *job)
{
    state.top = arena;
    state.end = arena + arena_bytes / sizeof *arena;
    state.noise = 0x9e3779b9u;
    state.prepared = prepare ? prepare(job) : NULL;
}

/* `report` gets the most heap that was in use, and then the output. */
PROVIDE(int, driver_run)(preparation *prepare, operation *drive, const void *job, uint64_t *report)
{
    state.peak = state.used = prepare ? 0 : state.used;
    int status = drive((uint8_t *)(report + 1), job, prepare ? prepare(job) : state.prepared);
    *report = state.peak;
    return status;
}

/* The little of libc that the libraries need. It moves whole words, so that it is not what makes them slow. */
#include "driver.h"

typedef uint32_t __attribute__((may_alias)) word;

void *memset(void *to, int value, size_t size)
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

void *memcpy(void *to, const void *from, size_t size)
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

void *memmove(void *to, const void *from, size_t size)
{
    if ((uintptr_t)to - (uintptr_t)from >= size)
        return memcpy(to, from, size);
    while (size--)
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    return to;
}

/* A heap that takes back only its last blocks, which is quick. What counts as RAM is the bytes in use, not the holes. */
typedef struct block {
    struct block *below;
    size_t size; /* 0 once it is free */
} block;

static block arena[1 << 15], *last, *top;
static size_t used, peak;

void *calloc(size_t count, size_t each)
{
    size_t size = count * each;
    block *taken = last ? top : arena;
    *taken = (block){last, size};
    last = taken;
    top = taken + 1 + (size + sizeof *taken - 1) / sizeof *taken;
    used += size;
    peak = used > peak ? used : peak;
    return memset(taken + 1, 0, size);
}

void free(void *memory)
{
    if (!memory)
        return;
    block *freed = (block *)memory - 1;
    used -= freed->size;
    freed->size = 0;
    for (; last && !last->size; last = last->below)
        top = last;
}

/* Returns the most heap that the operation took, beyond the key's. */
size_t peer_run(void (*operate)(uint8_t *, const uint8_t *, size_t), uint8_t *output, const uint8_t *input,
                size_t length)
{
    size_t before = peak = used;
    operate(output, input, length);
    return peak - before;
}

/* Debian has no newlib for RISC-V. Like the ESP32-C3's ROM, these move whole words where they can. */
#include <stddef.h>
#include <stdint.h>

#pragma GCC optimize("no-tree-loop-distribute-patterns")

typedef uint32_t __attribute__((may_alias)) word;

void *memset(void *to, int value, size_t size)
{
    uint8_t *at = to, *end = at + size;
#pragma GCC unroll 4
    for (; !((uintptr_t)to & 3) && end - at >= 4; at += 4)
        *(word *)at = 0x01010101u * (uint8_t)value;
    while (at != end)
        *at++ = (uint8_t)value;
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    uint8_t *at = to, *end = at + size;
    const uint8_t *source = from;
#pragma GCC unroll 4
    for (; !(((uintptr_t)to | (uintptr_t)from) & 3) && end - at >= 4; at += 4, source += 4)
        *(word *)at = *(const word *)source;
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

int memcmp(const void *a, const void *b, size_t size)
{
    const uint8_t *x = a, *y = b;
    for (; size; size--, x++, y++) {
        if (*x != *y)
            return *x - *y;
    }
    return 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

/* A list of free blocks for each power of two. */
typedef struct block {
    struct block *next;
    uint32_t order;
} block;

static block heap[1 << 15], *top = heap, *unused[32];

void *malloc(size_t size)
{
    uint32_t order = 0;
    while (sizeof(block) << order < size)
        order++;
    block *taken = unused[order];
    if (taken) {
        unused[order] = taken->next;
    } else {
        taken = top;
        top += 1 + (1u << order);
    }
    taken->order = order;
    return taken + 1;
}

void free(void *memory)
{
    block *freed = (block *)memory - 1;
    if (memory) {
        freed->next = unused[freed->order];
        unused[freed->order] = freed;
    }
}

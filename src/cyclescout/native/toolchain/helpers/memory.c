/* A compiler copies and clears structures with these. Volatile keeps it from turning the loops back into calls. */
#include "helper.h"

INLINE void *copy(void *to, const void *from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    return to;
}

INLINE void *fill(void *to, int value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((volatile uint8_t *)to)[i] = (uint8_t)value;
    return to;
}

HELPER void *memcpy(void *to, const void *from, size_t length) { return copy(to, from, length); }
HELPER void *memset(void *to, int value, size_t length) { return fill(to, value, length); }

#ifdef __arm__
/* A number in the name is the alignment that the caller promises. */
#define DEFINE_FOR_ALIGNMENT(bytes)                                                                                    \
    HELPER void __aeabi_memcpy##bytes(void *to, const void *from, size_t length) { copy(to, from, length); }           \
    HELPER void __aeabi_memset##bytes(void *to, size_t length, int value) { fill(to, value, length); }                 \
    HELPER void __aeabi_memclr##bytes(void *to, size_t length) { fill(to, 0, length); }

DEFINE_FOR_ALIGNMENT()
DEFINE_FOR_ALIGNMENT(4)
DEFINE_FOR_ALIGNMENT(8)
#endif

/* What the checked ciphers and hashes share. */
#ifndef CYCLESCOUT_PIECES_H
#define CYCLESCOUT_PIECES_H

#include "api/wipe.h"
#include "cyclescout.h"
#include "symmetric/common/message.h"

/* A context's phases. Memory that was wiped, or never set up, is unlikely to hold one. */
enum {
    CYCLESCOUT_RUNNING = 0x5c0ffee1,
    CYCLESCOUT_ASSOCIATING = 0x5c0ffee2 /* an AEAD, before its first update */
};

CS_INLINE size_t cyclescout_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* As the library's ciphers need their data. */
CS_INLINE bool cyclescout_are_aligned(const void *a, const void *b)
{
    return !(((uintptr_t)a | (uintptr_t)b) & 3);
}

/* Whether two spans of this length share some bytes, but not their start. */
CS_INLINE bool cyclescout_are_staggered(const void *a, const void *b, size_t length)
{
    return a != b && ((uintptr_t)a - (uintptr_t)b < length || (uintptr_t)b - (uintptr_t)a < length);
}

/* Its time depends on the length alone. */
CS_INLINE cyclescout_status cyclescout_compare_tags(const uint8_t *a, const uint8_t *b, size_t length)
{
    uint32_t difference = 0;
    CS_ROLLED
    for (size_t i = 0; i < length; i++)
        difference = cs_opaque(difference | (uint32_t)(a[i] ^ b[i]));
    return difference ? CYCLESCOUT_BAD_TAG : CYCLESCOUT_OK;
}

#endif

#include "api/arguments.h"

bool cyclescout_are_usable(const cyclescout_bytes *spans, size_t count, size_t written_count)
{
    for (size_t i = 0; i < count; i++) {
        if (!spans[i].length)
            continue;
        if (!spans[i].data)
            return false;
        for (size_t written = 0; written < i && written < written_count; written++) {
            uintptr_t distance = (uintptr_t)spans[i].data - (uintptr_t)spans[written].data;
            if (distance < spans[written].length || 0 - distance < spans[i].length)
                return false;
        }
    }
    return true;
}

void cyclescout_clear(uint8_t *bytes, size_t length)
{
    for (volatile uint8_t *byte = bytes; length; length--)
        *byte++ = 0;
}

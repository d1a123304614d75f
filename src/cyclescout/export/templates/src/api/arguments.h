/* The checks that functions on byte strings share. */
#ifndef CYCLESCOUT_ARGUMENTS_H
#define CYCLESCOUT_ARGUMENTS_H

#include <stdbool.h>

#include "api/wipe.h"
#include "cyclescout.h"

/* Whether no span that has bytes is null, and none of the first `written_count` overlaps another. */
bool cyclescout_are_usable(const cyclescout_bytes *spans, size_t count, size_t written_count);

/* At any address. */
void cyclescout_clear(uint8_t *bytes, size_t length);

#endif

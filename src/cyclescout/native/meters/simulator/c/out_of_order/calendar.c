#include "calendar.h"

#include <string.h>

enum { ROWS_CLEARED_TOGETHER = 64 };

static inline calendar_row *row_at(calendar *self, uint64_t cycle)
{
    for (; cycle >= self->end; self->end += ROWS_CLEARED_TOGETHER)
        memset(&self->rows[self->end & self->mask], 0, ROWS_CLEARED_TOGETHER * sizeof *self->rows);
    return &self->rows[cycle & self->mask];
}

/* With no window to bound it, a full stretch may be millions of cycles long, so each search shortens the next. */
static inline uint64_t first_room(calendar *self, claim wanted, uint64_t cycle)
{
    uint16_t *last_skip = NULL;
    for (calendar_row *row; !has_room(self, row = row_at(self, cycle), wanted);) {
        uint16_t *skip = &row->skip[wanted.unit];
        if (last_skip && *last_skip + *skip < UINT16_MAX)
            *last_skip += *skip + 1;
        cycle += *skip + 1u;
        last_skip = skip;
    }
    return cycle;
}

uint64_t calendar_search(calendar *self, claim wanted, uint32_t held, uint64_t earliest)
{
    uint64_t oldest = self->end > self->mask ? self->end - self->mask - 1 : 0;
    uint64_t start = first_room(self, wanted, earliest > oldest ? earliest : oldest);
    claim holding = wanted;
    holding.issues = 0;
    for (uint32_t free_for = 1; free_for < held; free_for++) {
        if (!has_room(self, row_at(self, start + free_for), holding)) {
            start = first_room(self, wanted, start + free_for + 1);
            free_for = 0;
        }
    }
    row_at(self, start)->issued += wanted.issues;
    for (uint32_t cycle = 0; cycle < held; cycle++)
        row_at(self, start + cycle)->used[wanted.pool] += wanted.share;
    return start;
}

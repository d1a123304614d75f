#include "follower.h"

#include <stdlib.h>
#include <string.h>

follower *follower_open(const core_shape *shape)
{
    follower *self = calloc(1, sizeof *self);
    if (self && (self->core = core_open(shape)))
        return self;
    free(self);
    return NULL;
}

void follower_close(follower *self)
{
    for (unsigned i = 0; i < BLOCK_BUCKETS; i++) {
        for (known_block *block = self->buckets[i], *next; block; block = next) {
            next = block->next_in_bucket;
            free(block->described);
            free(block);
        }
    }
    core_close(self->core);
    free(self);
}

void follower_start(follower *self, account *accounts)
{
    if (self->arrival == ON_IDLE_CORE)
        core_drain(self->core);
    else if (self->arrival == BEHIND_LAST_CALL)
        memset(self->core->ready, 0, sizeof self->core->ready); /* its arguments do not come from that call */
    self->started_at = self->core->retired;
    self->accounts = accounts;
    self->idle_instructions = 0;
    self->routine = 0;
    self->was_call = false;
}

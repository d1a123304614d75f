#include "shortcuts.h"

enum { VALUE_STORE_BYTES = 24 << 20 };

void shortcuts_begin(tracer *self)
{
    self->shortcuts = tree_add(0, sizeof *self->shortcuts);
    for (unsigned kind = 0; kind < VALUE_STORES; kind++)
        self->shortcuts->values[kind] = tracer_spare_store(self, kind, VALUE_STORE_BYTES);
}

#include "ct/select.h"

CS_ROUTINE const cs_limb *cs_select_masked(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n)
{
    CS_TRACE((entries, n), ());
    cs_gather(room, table, entries, index, n, CS_BLOCK);
    return room;
}

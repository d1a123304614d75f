#include "ct/ct.h"

CS_ROUTINE const cs_limb *cs_select_branching(cs_limb *room, const cs_limb *table, size_t entries, size_t index,
                                              size_t n)
{
    CS_TRACE((), ());
    (void)room;
    (void)entries;
    return table + index * n;
}

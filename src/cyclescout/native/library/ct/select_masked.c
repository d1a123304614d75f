/* Reads the whole table, a few limbs of every entry at a time, so that the result is gathered in registers. */
#include "ct/ct.h"

CS_ROUTINE const cs_limb *cs_select_masked(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n)
{
    CS_TRACE((entries, n), ());
    CS_ROLLED
    for (size_t at = 0; at < n; at += CS_BLOCK) {
        cs_limb found[CS_BLOCK] = {0};
        const cs_limb *entry = table + at;
        CS_ROLLED
        for (size_t i = 0; i < entries; i++, entry += n) {
            cs_limb mask = cs_opaque(0 - ((cs_opaque((cs_limb)(i ^ index)) - 1) >> (CS_LIMB_BITS - 1)));
            CS_UNROLL_ALL
            for (size_t k = 0; k < CS_BLOCK; k++)
                found[k] |= entry[k] & mask;
        }
        CS_UNROLL_ALL
        for (size_t k = 0; k < CS_BLOCK; k++)
            room[at + k] = found[k];
    }
    return room;
}

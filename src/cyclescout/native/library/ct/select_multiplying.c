/* Reads the whole table. One multiply-accumulate does the work of an AND and an OR. */
#include "ct/ct.h"

enum { WIDTH = 8 };

CS_ROUTINE const cs_limb *cs_select_multiplying(cs_limb *room, const cs_limb *table, size_t entries, size_t index,
                                                size_t n)
{
    CS_TRACE((entries, n), ());
    CS_ROLLED
    for (size_t at = 0; at < n; at += WIDTH) {
        cs_limb found[WIDTH] = {0};
        const cs_limb *entry = table + at + entries * n;
        CS_ROLLED
        for (size_t i = entries; i--;) {
            cs_limb flag = cs_opaque((cs_opaque((cs_limb)(i ^ index)) - 1) >> (CS_LIMB_BITS - 1));
            entry -= n;
            CS_UNROLL_ALL
            for (size_t k = 0; k < WIDTH; k++)
                found[k] += entry[k] * flag;
        }
        CS_UNROLL_ALL
        for (size_t k = 0; k < WIDTH; k++)
            room[at + k] = found[k];
    }
    return room;
}

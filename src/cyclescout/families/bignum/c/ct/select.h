/* The portable look-up, which is also the twin of those in assembly. */
#include "ct/ct.h"

enum { CS_WIDEST_SELECT = 8 };

/* Reads the whole table, `width` limbs of every entry at a time, so that the result is gathered in registers. */
CS_INLINE void cs_gather(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n, size_t width)
{
    CS_ROLLED
    for (size_t at = 0; at < n; at += width) {
        cs_limb found[CS_WIDEST_SELECT];
        CS_UNROLL_ALL
        for (size_t k = 0; k < width; k++)
            found[k] = 0;
        const cs_limb *entry = table + at;
        CS_ROLLED
        for (size_t i = 0; i < entries; i++, entry += n) {
            cs_limb mask = cs_opaque(0 - ((cs_opaque((cs_limb)(i ^ index)) - 1) >> (CS_LIMB_BITS - 1)));
            CS_UNROLL_ALL
            for (size_t k = 0; k < width; k++)
                found[k] |= entry[k] & mask;
        }
        CS_UNROLL_ALL
        for (size_t k = 0; k < width; k++)
            room[at + k] = found[k];
    }
}

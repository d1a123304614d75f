/* A table of all powers below 2^window_bits, and one multiplication for each window, even for one of zeros. */
#include "power/power.h"

CS_ROUTINE void cs_power_fixed_window(cs_limb *x, const cs_exponent *exponent, const cs_power_method *method,
                                      const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (table_entries, exponent_bits, windows, squarings), CS_POWER_SPANS);
    size_t n = ring->digits, width = method->window_bits, entries = (size_t)1 << width;
    cs_limb *table = scratch, *room = table + entries * n, *rest = room + n;
    cs_power_one(table, ring, rest);
    cs_mp_copy(table + n, x, n);
    CS_COUNT(table_entries, entries);
    CS_ROLLED
    for (size_t i = 2; i < entries; i += 2) {
        const cs_limb *root = table + i / 2 * n;
        cs_ring_multiply(table + i * n, root, root, ring, rest);
        cs_ring_multiply(table + (i + 1) * n, table + i * n, x, ring, rest);
    }

    /* The first window is whole, as it needs no squarings; the last takes what is left. */
    CS_COUNT(exponent_bits, exponent->bits);
    CS_ROLLED
    for (size_t bit = exponent->bits; bit;) {
        CS_COUNT(windows, 1);
        bool is_first = bit == exponent->bits;
        size_t index = 0;
        CS_ROLLED
        for (size_t stop = bit > width ? bit - width : 0; bit != stop;) {
            index = index << 1 | cs_exponent_bit(exponent, --bit);
            if (!is_first) {
                CS_COUNT(squarings, 1);
                cs_ring_multiply(x, x, x, ring, rest);
            }
        }
        const cs_limb *entry = method->select(room, table, entries, index, n);
        if (is_first)
            cs_mp_copy(x, entry, n);
        else
            cs_ring_multiply(x, x, entry, ring, rest);
    }
}

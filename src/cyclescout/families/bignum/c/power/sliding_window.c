/* A table of the odd powers below 2^window_bits. Windows begin and end with a one, and the zeros between only square. */
#include "power/power.h"

CS_ROUTINE void cs_power_sliding_window(cs_limb *x, const cs_exponent *exponent, const cs_power_method *method,
                                        const cs_ring *ring, cs_limb *scratch)
{
    CS_TRACE_SHARED((), (table_entries, zeros, windows, window_bits), CS_POWER_SPANS);
    size_t n = ring->digits, width = method->window_bits, entries = (size_t)1 << (width - 1);
    cs_limb *table = scratch, *rest = table + entries * n;
    cs_mp_copy(table, x, n);
    cs_ring_multiply(x, x, x, ring, rest);
    CS_COUNT(table_entries, entries);
    CS_ROLLED
    for (size_t i = 1; i < entries; i++)
        cs_ring_multiply(table + i * n, table + (i - 1) * n, x, ring, rest);

    bool has_begun = false;
    for (size_t bit = exponent->bits; bit;) {
        if (!cs_exponent_bit(exponent, bit - 1)) {
            CS_COUNT(zeros, 1);
            if (has_begun)
                cs_ring_multiply(x, x, x, ring, rest);
            bit--;
            continue;
        }
        CS_COUNT(windows, 1);
        size_t last = bit > width ? bit - width : 0, power = 0;
        while (!cs_exponent_bit(exponent, last))
            last++;
        CS_ROLLED
        while (bit > last) {
            CS_COUNT(window_bits, 1);
            power = power << 1 | cs_exponent_bit(exponent, --bit);
            if (has_begun)
                cs_ring_multiply(x, x, x, ring, rest);
        }
        if (has_begun)
            cs_ring_multiply(x, x, table + power / 2 * n, ring, rest);
        else
            cs_mp_copy(x, table + power / 2 * n, n);
        has_begun = true;
    }
}

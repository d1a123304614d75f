/* High bits, low bits, hints and norms. A width of 6 bits means gamma_2 = (q - 1)/88, and one of 4 bits (q - 1)/32. */
#include "ml_dsa/ring.h"

CS_INLINE int32_t gamma2_of(unsigned bits)
{
    return bits == 6 ? (CS_DSA_Q - 1) / 88 : (CS_DSA_Q - 1) / 32;
}

/*
 * Decompose, for |w| <= 0.9q. With u = w + gamma_2 mod q, the high bits are (u - 1) / (2 gamma_2), or 0 where u is 0.
 * The divisor is 93 * 2^11 or 1023 * 2^9, and the reciprocals are exact over this range.
 */
CS_INLINE uint32_t high_bits(int32_t w, int32_t *low, unsigned bits)
{
    const int32_t gamma2 = gamma2_of(bits), shifted = w + gamma2;
    const uint32_t u = (uint32_t)shifted + (lattice_opaque((uint32_t)(shifted >> 31)) & CS_DSA_Q);
    const uint32_t below = lattice_opaque(u - 1), dividend = below + (below >> 31);
    const uint32_t high = bits == 6 ? (dividend >> 11) * 11276 >> 20 : (dividend >> 9) * 65601 >> 26;
    *low = (int32_t)u - gamma2 - 2 * gamma2 * (int32_t)high;
    return high;
}

CS_INLINE void write_high_bits(uint8_t *output, int32_t *w, unsigned bits, bool keeps_low)
{
    LATTICE_ROLLED
    for (const int32_t *const end = w + CS_COEFFICIENTS; w != end; w += LATTICE_GROUP, output += bits) {
        uint32_t words[LATTICE_GROUP_WORDS] = {0};
        LATTICE_EACH(i, LATTICE_GROUP) {
            int32_t low;
            const uint32_t high = lattice_opaque(high_bits(w[i], &low, bits));
            lattice_set_field(words, i, bits, high);
            if (keeps_low)
                w[i] = 2 * low + (int32_t)(lattice_opaque(high - 1) >> 31);
        }
        lattice_store_group(output, words, bits);
    }
}

/* A number whose high bits are those that UseHint gives for a hint of 1. */
CS_INLINE int32_t hinted(int32_t w, unsigned bits)
{
    int32_t low;
    const int32_t high = (int32_t)high_bits(w, &low, bits);
    return cs_dsa_settled(2 * gamma2_of(bits) * (low > 0 ? high + 1 : high - 1));
}

#define ROUNDING(bits)                                                                                                 \
    CS_ROUTINE void cs_dsa_decompose##bits(uint8_t *output, int32_t *w)                                                \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        write_high_bits(output, w, bits, true);                                                                        \
    }                                                                                                                  \
                                                                                                                       \
    CS_ROUTINE void cs_dsa_use_hints##bits(uint8_t *output, int32_t *w, const uint8_t *places, unsigned count)         \
    {                                                                                                                  \
        CS_TRACE((), (hints));                                                                                         \
        CS_COUNT(hints, count);                                                                                        \
        LATTICE_ROLLED                                                                                                 \
        for (; count; count--, places++)                                                                               \
            w[*places] = hinted(w[*places], bits);                                                                     \
        write_high_bits(output, w, bits, false);                                                                       \
    }

ROUNDING(4)
ROUNDING(6)

/* Its top bit is set unless least <= x <= most. */
CS_INLINE uint32_t outside(int32_t x, int32_t least, int32_t most)
{
    const uint32_t above = (uint32_t)x - lattice_opaque((uint32_t)least);
    return lattice_opaque(above | (lattice_opaque((uint32_t)most) - (uint32_t)x));
}

CS_ROUTINE bool cs_dsa_is_below(const int32_t *p, int32_t bound)
{
    CS_TRACE((), ());
    uint32_t signs = 0;
    CS_UNROLL
    for (size_t i = 0; i != CS_COEFFICIENTS; i++)
        signs |= outside(p[i], 1 - bound, bound - 1);
    return !(signs >> 31);
}

CS_ROUTINE bool cs_dsa_lower(int32_t *low, const int32_t *p, int32_t bound)
{
    CS_TRACE((), ());
    uint32_t signs = 0;
    CS_UNROLL
    for (size_t i = 0; i != CS_COEFFICIENTS; i++) {
        low[i] -= 2 * p[i];
        signs |= outside(low[i], 2 - 2 * bound, 2 * bound - 1);
    }
    return !(signs >> 31);
}

/* The high bits change where the low ones pass gamma_2, or reach -gamma_2 while the high ones are not zero. */
CS_ROUTINE unsigned cs_dsa_make_hints(int32_t *low, const int32_t *p, int32_t gamma2)
{
    CS_TRACE((), ());
    uint32_t signs = 0, count = 0;
    LATTICE_ROLLED
    for (size_t word = 0; word != CS_COEFFICIENTS / 32; word++) {
        uint32_t hints = 0;
        CS_UNROLL
        for (size_t i = 32 * word; i != 32 * word + 32; i++) {
            const uint32_t hint = outside(low[i] + 2 * p[i], 1 - 2 * gamma2, 2 * gamma2 + 1) >> 31;
            signs |= outside(p[i], 1 - gamma2, gamma2 - 1);
            hints = hints >> 1 | hint << 31;
            count += hint;
        }
        low[word] = (int32_t)hints;
    }
    return count + (signs >> 31 << 9);
}

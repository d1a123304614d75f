#include "ml_kem/ring.h"

CS_ROUTINE void cs_kem_pack(uint8_t *output, const int16_t *p, uint32_t factor)
{
    CS_TRACE((), ());
    /* Plantard's reduction of a positive number, with an unsigned quotient, lands between 0 and q - 1. */
    const uint32_t multiplier = factor * CS_KEM_Q_INVERSE, offset = lattice_opaque(10 * CS_KEM_Q * multiplier);
    LATTICE_ROLLED
    for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += LATTICE_GROUP, output += 12) {
        uint32_t words[LATTICE_GROUP_WORDS] = {0};
        LATTICE_EACH(i, LATTICE_GROUP) {
            const uint32_t quotient = ((uint32_t)p[i] * multiplier + offset) >> 16;
            lattice_set_field(words, i, 12, (quotient * CS_KEM_Q + 10 * CS_KEM_Q) >> 16);
        }
        lattice_store_group(output, words, 12);
    }
}

CS_ROUTINE void cs_kem_unpack(int16_t *p, const uint8_t *input, unsigned count)
{
    CS_TRACE((), (slices));
    CS_COUNT(slices, count / CS_KEM_SLICE);
    LATTICE_ROLLED
    for (const int16_t *const end = p + count; p != end; p += LATTICE_GROUP, input += 12) {
        uint32_t words[LATTICE_GROUP_WORDS] = {0};
        lattice_load_group(words, input, 12);
        LATTICE_EACH(i, LATTICE_GROUP)
            p[i] = (int16_t)lattice_field(words, i, 12);
    }
}

CS_ROUTINE bool cs_kem_is_reduced(const uint8_t *input)
{
    CS_TRACE((), ());
    /* Adding 4096 - q to a field carries out of it if it is q or more. A carry into a field follows such a one. */
    const uint64_t addend = 0x001001001001u * (4096 - CS_KEM_Q);
    uint64_t carries = 0;
    LATTICE_ROLLED
    for (const uint8_t *const end = input + CS_KEM_PACKED_BYTES; input != end; input += 6) {
        const uint64_t fields = keccak_load_word(input) | (uint64_t)(input[4] | (uint32_t)input[5] << 8) << 32;
        carries |= (fields + addend) ^ fields ^ addend;
    }
    return !(carries & 0x1001001001000u);
}

/*
 * The top bits of the fraction of x/q, rounded. 2^32/q is 1290167.40643. An exact quotient keeps 2^(31 - bits)/q units
 * away from where it rounds: more than the 13,400 that a cut constant errs by at up to 5 bits, and the 7 that the
 * correction of 13/32 leaves.
 */
CS_INLINE uint32_t compressed(int32_t x, unsigned bits)
{
    const uint32_t fraction = (uint32_t)x * 1290167 + (1u << (31 - bits));
    return (bits > 5 ? fraction + (uint32_t)(x * 13 >> 5) : fraction) >> (32 - bits);
}

#define COMPRESSION(bits)                                                                                              \
    CS_ROUTINE void cs_kem_compress##bits(uint8_t *output, const int16_t *p)                                           \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        LATTICE_ROLLED                                                                                                 \
        for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += LATTICE_GROUP, output += bits) {           \
            uint32_t words[LATTICE_GROUP_WORDS] = {0};                                                                 \
            LATTICE_EACH(i, LATTICE_GROUP)                                                                             \
                lattice_set_field(words, i, bits, compressed(p[i], bits));                                             \
            lattice_store_group(output, words, bits);                                                                  \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    CS_ROUTINE void cs_kem_decompress##bits(int16_t *p, const uint8_t *input)                                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        LATTICE_ROLLED                                                                                                 \
        for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += LATTICE_GROUP, input += bits) {            \
            uint32_t words[LATTICE_GROUP_WORDS] = {0};                                                                 \
            lattice_load_group(words, input, bits);                                                                    \
            LATTICE_EACH(i, LATTICE_GROUP)                                                                             \
                p[i] = (int16_t)((lattice_field(words, i, bits) * CS_KEM_Q + (1u << (bits - 1))) >> bits);             \
        }                                                                                                              \
    }

COMPRESSION(4)
COMPRESSION(5)
COMPRESSION(10)
COMPRESSION(11)

CS_ROUTINE void cs_kem_add_message(int16_t *p, const uint8_t *message)
{
    CS_TRACE((), ());
    LATTICE_ROLLED
    for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += 8) {
        const uint32_t bits = *message++;
        LATTICE_EACH(i, 8)
            p[i] = (int16_t)(p[i] + (int32_t)lattice_opaque(bits >> i & 1) * ((CS_KEM_Q + 1) / 2));
    }
}

CS_ROUTINE void cs_kem_read_message(uint8_t *message, const int16_t *minuend, const int16_t *subtrahend)
{
    CS_TRACE((), ());
    LATTICE_ROLLED
    for (const uint8_t *const end = message + CS_SEED_BYTES; message != end; minuend += 8, subtrahend += 8) {
        uint32_t bits = 0;
        LATTICE_EACH(i, 8)
            bits |= lattice_opaque(compressed(minuend[i] - subtrahend[i], 1)) << i;
        *message++ = (uint8_t)bits;
    }
}

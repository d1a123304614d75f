/*
 * Strings of bit fields, least significant bit first, as FIPS 203 and FIPS 204 encode polynomials. Eight fields fill a
 * whole number of bytes, which may stand at any address. A width must be a constant, of at most 20 bits.
 */
#ifndef CS_LATTICE_FIELDS_H
#define CS_LATTICE_FIELDS_H

#include "lattice/words.h"

enum { CS_COEFFICIENTS = 256, CS_SEED_BYTES = 32, LATTICE_GROUP = 8, LATTICE_GROUP_WORDS = 5 };

CS_INLINE uint32_t lattice_field(const uint32_t *words, unsigned index, unsigned bits)
{
    const unsigned word = index * bits / 32, shift = index * bits % 32;
    uint32_t field = words[word] >> shift;
    if (shift + bits > 32)
        field |= words[word + 1] << (32 - shift);
    return field & ((1u << bits) - 1);
}

/* Fields are set in their order, and each fits its width. */
CS_INLINE void lattice_set_field(uint32_t *words, unsigned index, unsigned bits, uint32_t field)
{
    const unsigned word = index * bits / 32, shift = index * bits % 32;
    /* A compiler would merge this shift with the one that made the field, and then need a mask in a register. */
    field = lattice_opaque(field);
    words[word] = shift ? lattice_opaque(words[word] + (field << shift)) : field;
    if (shift + bits > 32)
        words[word + 1] = field >> (32 - shift);
}

CS_INLINE void lattice_load_group(uint32_t *words, const uint8_t *input, unsigned bits)
{
    LATTICE_EACH(i, bits / 4)
        words[i] = keccak_load_word(input + 4 * i);
    LATTICE_EACH(i, bits % 4)
        words[bits / 4] = (i ? words[bits / 4] : 0) | (uint32_t)input[bits / 4 * 4 + i] << 8 * i;
}

CS_INLINE void lattice_store_group(uint8_t *output, const uint32_t *words, unsigned bits)
{
    LATTICE_EACH(i, bits / 4)
        keccak_store_word(output + 4 * i, words[i]);
    LATTICE_EACH(i, bits % 4)
        output[bits / 4 * 4 + i] = (uint8_t)(words[bits / 4] >> 8 * i);
}

#endif

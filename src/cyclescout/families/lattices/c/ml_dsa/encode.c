#include "ml_dsa/ring.h"

#define UNPACK(name, bits, top, shift)                                                                                 \
    CS_ROUTINE void cs_dsa_unpack_##name(int32_t *p, const uint8_t *input)                                             \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        LATTICE_ROLLED                                                                                                 \
        for (const int32_t *const end = p + CS_COEFFICIENTS; p != end; p += LATTICE_GROUP, input += bits) {            \
            uint32_t words[LATTICE_GROUP_WORDS] = {0};                                                                 \
            lattice_load_group(words, input, bits);                                                                    \
            LATTICE_EACH(i, LATTICE_GROUP)                                                                             \
                p[i] = (top) - (int32_t)(lattice_field(words, i, bits) << shift);                                      \
        }                                                                                                              \
    }

UNPACK(t0, 13, 1 << 12, 0)
UNPACK(t1, 10, 0, CS_DSA_DROPPED_BITS)
UNPACK(mask18, 18, 1 << 17, 0)
UNPACK(mask20, 20, 1 << 19, 0)

/* A field holds gamma_1 - z, so it must lie strictly between beta and 2 gamma_1 - beta. */
#define ADD_TO_MASK(bits)                                                                                              \
    CS_ROUTINE bool cs_dsa_add_to_mask##bits(uint8_t *packed, const int32_t *p, int32_t beta)                          \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        const uint32_t least = lattice_opaque((uint32_t)beta + 1), most = lattice_opaque((1u << bits) - least);        \
        uint32_t signs = 0;                                                                                            \
        LATTICE_ROLLED                                                                                                 \
        for (const int32_t *const end = p + CS_COEFFICIENTS; p != end; p += LATTICE_GROUP, packed += bits) {           \
            uint32_t words[LATTICE_GROUP_WORDS] = {0}, sums[LATTICE_GROUP_WORDS] = {0};                                \
            lattice_load_group(words, packed, bits);                                                                   \
            LATTICE_EACH(i, LATTICE_GROUP) {                                                                           \
                const uint32_t field = lattice_opaque(lattice_field(words, i, bits) - (uint32_t)p[i]);                 \
                signs = lattice_opaque(signs | (field - least) | (most - field));                                      \
                lattice_set_field(sums, i, bits, field);                                                               \
            }                                                                                                          \
            lattice_store_group(packed, sums, bits);                                                                   \
        }                                                                                                              \
        return !(signs >> 31);                                                                                         \
    }

ADD_TO_MASK(18)
ADD_TO_MASK(20)

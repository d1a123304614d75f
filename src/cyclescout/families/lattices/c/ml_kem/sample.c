#include "ml_kem/ring.h"

typedef int16_t coefficient;
enum { Q = CS_KEM_Q, FIELD_BITS = 12, CANDIDATE_MASK = 0xfff };
#define UNIFORM cs_kem_uniform
#include "lattice/uniform.h"

/* Eight coefficients with eta = 2, each plus 2, in the nibbles. */
CS_INLINE uint32_t nibbles_of(uint32_t bits)
{
    const uint32_t sums = bits - (bits >> 1 & 0x55555555);
    return (sums & 0x33333333) + 0x22222222 - (sums >> 2 & 0x33333333);
}

CS_ROUTINE void cs_kem_noise2(int16_t *p, const uint8_t *bytes, int32_t factor)
{
    CS_TRACE((), ());
    const int32_t offset = (int32_t)lattice_opaque((uint32_t)(-2 * factor));
    LATTICE_ROLLED
    for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += 8, bytes += 4) {
        const uint32_t nibbles = nibbles_of(lattice_word(bytes, 0));
        LATTICE_EACH(i, 8)
            p[i] = (int16_t)((int32_t)(nibbles >> 4 * i & 15) * factor + offset);
    }
}

CS_ROUTINE void cs_kem_noise3(int16_t *p, const uint8_t *bytes, int32_t factor)
{
    CS_TRACE((), ());
    const int32_t offset = (int32_t)lattice_opaque((uint32_t)(-3 * factor));
    LATTICE_ROLLED
    for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += 4, bytes += 3) {
        const uint32_t bits = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
        const uint32_t sums = (bits & 011111111) + (bits >> 1 & 011111111) + (bits >> 2 & 011111111);
        const uint32_t biased = (sums & 03030303) + 03030303 - (sums >> 3 & 03030303);
        LATTICE_EACH(i, 4)
            p[i] = (int16_t)((int32_t)(biased >> 6 * i & 7) * factor + offset);
    }
}

CS_ROUTINE void cs_kem_add_noise(int16_t *p, const uint8_t *bytes)
{
    CS_TRACE((), ());
    LATTICE_ROLLED
    for (const int16_t *const end = p + CS_COEFFICIENTS; p != end; p += 8, bytes += 4) {
        const uint32_t nibbles = nibbles_of(lattice_word(bytes, 0));
        LATTICE_EACH(i, 8)
            p[i] = (int16_t)(p[i] + (int32_t)(nibbles >> 4 * i & 15) - 2);
    }
}

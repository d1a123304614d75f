/* The permutation in place and in loops, for the least flash and stack. */
#include "keccak/words.h"

/* By 1 to 63 bits but not 32, in words: a 32-bit core would call a helper for each long shift. */
CS_INLINE uint64_t rotated(uint64_t lane, unsigned bits)
{
    const uint32_t low = (uint32_t)(bits & 32 ? lane >> 32 : lane), high = (uint32_t)(bits & 32 ? lane : lane >> 32);
    const unsigned left = bits % 32, right = 32 - left;
    return (uint64_t)(high << left | low >> right) << 32 | (low << left | high >> right);
}

CS_INLINE void theta(cs_keccak_state *a)
{
    uint64_t parity[7];
    KECCAK_ROLLED
    for (unsigned x = 0; x < 5; x++)
        parity[x + 1] = a->lanes[x] ^ a->lanes[x + 5] ^ a->lanes[x + 10] ^ a->lanes[x + 15] ^ a->lanes[x + 20];
    parity[0] = parity[5];
    parity[6] = parity[1];
    KECCAK_ROLLED
    for (unsigned x = 0; x < 5; x++) {
        const uint64_t effect = parity[x] ^ rotated(parity[x + 2], 1);
        KECCAK_UNROLLED
        for (unsigned y = 0; y < 5; y++)
            a->lanes[x + 5 * y] ^= effect;
    }
}

/* Pi moves all lanes but the first around one cycle, along which rho's offsets are the triangular numbers. */
CS_INLINE void rho_and_pi(cs_keccak_state *a)
{
    static const uint8_t cycle[] = {
        10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1,
    };
    uint64_t moving = a->lanes[1];
    KECCAK_ROLLED
    for (unsigned step = 0, bits = 1; step < sizeof cycle; step++, bits += step + 1) {
        const uint64_t displaced = a->lanes[cycle[step]];
        a->lanes[cycle[step]] = rotated(moving, bits);
        moving = displaced;
    }
}

/* It treats all bits of a lane alike, so it can take a word at a time. */
CS_INLINE void chi(cs_keccak_state *a)
{
    KECCAK_ROLLED
    for (unsigned i = 0; i < 2 * CS_KECCAK_LANES; i += i % 2 ? 9 : 1) {
        const uint32_t b0 = a->words[i], b1 = a->words[i + 2], b2 = a->words[i + 4];
        const uint32_t b3 = a->words[i + 6], b4 = a->words[i + 8];
        a->words[i] = b0 ^ (~b1 & b2);
        a->words[i + 2] = b1 ^ (~b2 & b3);
        a->words[i + 4] = b2 ^ (~b3 & b4);
        a->words[i + 6] = b3 ^ (~b4 & b0);
        a->words[i + 8] = b4 ^ (~b0 & b1);
    }
}

CS_ROUTINE void cs_keccak_compact(cs_keccak_state *state)
{
    CS_TRACE((), ());
    KECCAK_ROLLED
    for (unsigned round = 0; round < CS_KECCAK_ROUNDS; round++) {
        theta(state);
        rho_and_pi(state);
        chi(state);
        state->lanes[0] ^= cs_keccak_constants[round];
    }
}

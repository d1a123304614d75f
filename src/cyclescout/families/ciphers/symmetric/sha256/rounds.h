/* A round and a step of the message schedule, for all who compress with SHA-256. */
#ifndef CS_SYMMETRIC_SHA256_ROUNDS_H
#define CS_SYMMETRIC_SHA256_ROUNDS_H

#include "symmetric/sha256/sha256.h"

/* Once the loop is unrolled, the moves at the end are only a change of names. */
CS_INLINE void step(uint32_t v[8], uint32_t addend)
{
    const uint32_t a = v[0], b = v[1], c = v[2], e = v[4], f = v[5], g = v[6];
    /* With the last rotation outside, a core that shifts its operands gets all three for nothing. */
    uint32_t first = v[7] + addend + (g ^ (e & (f ^ g))) + cs_rotr32(e ^ cs_rotr32(e, 5) ^ cs_rotr32(e, 19), 6);
    uint32_t second = (b ^ ((a ^ b) & (b ^ c))) + cs_rotr32(a ^ cs_rotr32(a, 11) ^ cs_rotr32(a, 20), 2);
    v[7] = g, v[6] = f, v[5] = e, v[4] = v[3] + first;
    v[3] = c, v[2] = b, v[1] = a, v[0] = first + second;
}

CS_INLINE uint32_t expand(uint32_t w[16], unsigned t)
{
    const uint32_t x = w[(t + 1) % 16], y = w[(t + 14) % 16];
    return w[t % 16] += w[(t + 9) % 16] + (cs_rotr32(x, 7) ^ cs_rotr32(x, 18) ^ x >> 3) +
                        (cs_rotr32(y, 17) ^ cs_rotr32(y, 19) ^ y >> 10);
}

#endif

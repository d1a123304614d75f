/*
 * MAC: multiply-accumulate with carry, a whole step of a long multiplication. rs1 rs2 + rd + rs3 always fits in two
 * words; the low one goes to rd, and then the high one to rs3.
 */
#ifndef CS_EXTENSIONS_MAC_H
#define CS_EXTENSIONS_MAC_H

#include "extension.h"

CS_EXTENSION(unit = multiplier, latency = 4, category = multiplies)
CS_INSTRUCTION(mac, 32, 0x0b, 6, 0, reads = rd rs1 rs2 rs3, writes = rd rs3)
CS_INSTRUCTION(mac64, 64, 0x0b, 6, 1, reads = rd rs1 rs2 rs3, writes = rd rs3, timed_as = mac64, latency = 7)

/* Return the low word of t + *carry + x y, and leave the high one in *carry. */
CS_INLINE uint32_t cs_mac32(uint32_t t, uint32_t *carry, uint32_t x, uint32_t y)
{
#if defined(__riscv) && defined(CS_HAS_MAC)
    __asm__(CS_INSN_R4 "%0, %2, %3, %1" : "+r"(t), "+r"(*carry) : "r"(x), "r"(y), CS_ENCODING(mac, 0));
    return t;
#else
    const uint64_t sum = (uint64_t)x * y + t + *carry;
    *carry = (uint32_t)(sum >> 32);
    return (uint32_t)sum;
#endif
}

#ifdef __SIZEOF_INT128__
CS_INLINE uint64_t cs_mac64(uint64_t t, uint64_t *carry, uint64_t x, uint64_t y)
{
#if defined(__riscv) && defined(CS_HAS_MAC)
    __asm__(CS_INSN_R4 "%0, %2, %3, %1" : "+r"(t), "+r"(*carry) : "r"(x), "r"(y), CS_ENCODING(mac64, 0));
    return t;
#else
    __extension__ const unsigned __int128 sum = (unsigned __int128)x * y + t + *carry;
    *carry = (uint64_t)(sum >> 64);
    return (uint64_t)sum;
#endif
}
#endif

CS_EXECUTE(mac, rd = cs_mac32(rd, &rs3, rs1, rs2))
CS_EXECUTE(mac64, rd = cs_mac64(rd, &rs3, rs1, rs2))

#endif

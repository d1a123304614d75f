/*
 * XBOX: one byte of a permutation of 64 bits. Bit i of that byte is the bit of rs1 that bits 6i to 6i + 5 of rs2 name.
 * The constant says which byte of rd it is. The others are zero, so that results can be ORed together.
 */
#ifndef CS_EXTENSIONS_XBOX_H
#define CS_EXTENSIONS_XBOX_H

#include "extension.h"

CS_EXTENSION(unit = rotator, latency = 1, category = permutes)
CS_INSTRUCTION(xbox, 64, 0x0b, 5, 0x00, reads = rs1 rs2, writes = rd, constant_bits = 3)

CS_INLINE uint64_t cs_xbox(uint64_t x, uint64_t map, unsigned byte)
{
    uint64_t gathered = 0;
    for (unsigned i = 0; i < 8; i++)
        gathered |= (x >> (map >> 6 * i & 63) & 1) << i;
    return gathered << 8 * byte;
}

CS_EXECUTE(xbox, rd = cs_xbox(rs1, rs2, constant))

#if defined(__riscv) && defined(CS_HAS_XBOX)
#define cs_xbox(x, map, byte) CS_IF_KNOWN(byte, CS_COMPUTE(xbox, byte, x, map), cs_xbox(x, map, byte))
#endif

#endif

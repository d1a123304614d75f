/* MULMOD: IDEA's product modulo 65537, of the registers' low 16 bits. In all three numbers 0 stands for 65536. */
#ifndef CS_EXTENSIONS_MULMOD_H
#define CS_EXTENSIONS_MULMOD_H

#include "extension.h"

CS_EXTENSION(unit = multiplier, latency = 4, category = multiplies)
CS_INSTRUCTION(mulmod, 32, 0x0b, 3, 0x00, reads = rs1 rs2, writes = rd)

CS_INLINE uint32_t cs_mulmod(uint32_t a, uint32_t b)
{
    const uint32_t a_less_one = (a - 1) & 0xffff, b_less_one = (b - 1) & 0xffff;
    /* One below the product, which therefore fits. 65536 is -1 modulo 65537, so the upper half is subtracted. */
    const uint32_t below = a_less_one * b_less_one + a_less_one + b_less_one;
    const uint32_t folded = (below & 0xffff) - (below >> 16);
    return (folded + 1 + (folded >> 31)) & 0xffff;
}

CS_EXECUTE(mulmod, rd = cs_mulmod(rs1, rs2))

#if defined(__riscv) && defined(CS_HAS_MULMOD)
#define cs_mulmod(a, b) CS_COMPUTE(mulmod, 0, a, b)
#endif

#endif

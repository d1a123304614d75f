/* ROL and ROR: rotations by a register or by a constant. The count is taken modulo the width. */
#ifndef CS_EXTENSIONS_ROTATE_H
#define CS_EXTENSIONS_ROTATE_H

#include "extension.h"

CS_EXTENSION(unit = rotator, latency = 1, category = rotates)
CS_INSTRUCTION(rol, 32, 0x0b, 0, 0x00, reads = rs1 rs2, writes = rd)
CS_INSTRUCTION(ror, 32, 0x0b, 0, 0x01, reads = rs1 rs2, writes = rd)
CS_INSTRUCTION(roli, 32, 0x0b, 0, 0x20, reads = rs1, writes = rd, constant_bits = 5)
CS_INSTRUCTION(rol64, 64, 0x0b, 0, 0x02, reads = rs1 rs2, writes = rd)
CS_INSTRUCTION(ror64, 64, 0x0b, 0, 0x03, reads = rs1 rs2, writes = rd)
CS_INSTRUCTION(roli64, 64, 0x0b, 0, 0x40, reads = rs1, writes = rd, constant_bits = 6)

CS_INLINE uint32_t cs_rol32(uint32_t x, unsigned count) { return x << (count & 31) | x >> (-count & 31); }
CS_INLINE uint32_t cs_ror32(uint32_t x, unsigned count) { return x >> (count & 31) | x << (-count & 31); }
CS_INLINE uint64_t cs_rol64(uint64_t x, unsigned count) { return x << (count & 63) | x >> (-count & 63); }
CS_INLINE uint64_t cs_ror64(uint64_t x, unsigned count) { return x >> (count & 63) | x << (-count & 63); }

CS_EXECUTE(rol, rd = cs_rol32(rs1, rs2))
CS_EXECUTE(ror, rd = cs_ror32(rs1, rs2))
CS_EXECUTE(roli, rd = cs_rol32(rs1, constant))
CS_EXECUTE(rol64, rd = cs_rol64(rs1, (unsigned)rs2))
CS_EXECUTE(ror64, rd = cs_ror64(rs1, (unsigned)rs2))
CS_EXECUTE(roli64, rd = cs_rol64(rs1, constant))

#if defined(__riscv) && defined(CS_HAS_ROTATE)
/* A count that the compiler knows goes into the instruction, as the equal rotation to the left. */
#define CS_ROTATE(by_register, by_constant, x, count, left)                                                            \
    CS_IF_KNOWN(count, CS_COMPUTE(by_constant, left, x, 0), CS_COMPUTE(by_register, 0, x, count))
#define cs_rol32(x, count) CS_ROTATE(rol, roli, x, count, (count) & 31)
#define cs_ror32(x, count) CS_ROTATE(ror, roli, x, count, -(count) & 31)
#if __riscv_xlen == 64
#define cs_rol64(x, count) CS_ROTATE(rol64, roli64, x, count, (count) & 63)
#define cs_ror64(x, count) CS_ROTATE(ror64, roli64, x, count, -(count) & 63)
#endif
#endif

#endif

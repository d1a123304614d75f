/* ROLX and RORX: rd ^= rs1 rotated by a constant, which is below the width. */
#ifndef CS_EXTENSIONS_ROLX_H
#define CS_EXTENSIONS_ROLX_H

#include "extension.h"

CS_EXTENSION(unit = rotator, latency = 1, category = rotates)
CS_INSTRUCTION(rolx, 32, 0x0b, 1, 0x00, reads = rd rs1, writes = rd, constant_bits = 5)
CS_INSTRUCTION(rorx, 32, 0x0b, 2, 0x00, reads = rd rs1, writes = rd, constant_bits = 5)
CS_INSTRUCTION(rolx64, 64, 0x0b, 1, 0x40, reads = rd rs1, writes = rd, constant_bits = 6)
CS_INSTRUCTION(rorx64, 64, 0x0b, 2, 0x40, reads = rd rs1, writes = rd, constant_bits = 6)

CS_INLINE uint32_t cs_rolx32(uint32_t old, uint32_t x, unsigned n) { return old ^ (x << n | x >> (-n & 31)); }
CS_INLINE uint32_t cs_rorx32(uint32_t old, uint32_t x, unsigned n) { return old ^ (x >> n | x << (-n & 31)); }
CS_INLINE uint64_t cs_rolx64(uint64_t old, uint64_t x, unsigned n) { return old ^ (x << n | x >> (-n & 63)); }
CS_INLINE uint64_t cs_rorx64(uint64_t old, uint64_t x, unsigned n) { return old ^ (x >> n | x << (-n & 63)); }

CS_EXECUTE(rolx, rd = cs_rolx32(rd, rs1, constant))
CS_EXECUTE(rorx, rd = cs_rorx32(rd, rs1, constant))
CS_EXECUTE(rolx64, rd = cs_rolx64(rd, rs1, constant))
CS_EXECUTE(rorx64, rd = cs_rorx64(rd, rs1, constant))

#if defined(__riscv) && defined(CS_HAS_ROLX)
#define cs_rolx32(old, x, n) CS_IF_KNOWN(n, CS_ACCUMULATE(rolx, n, old, x), cs_rolx32(old, x, n))
#define cs_rorx32(old, x, n) CS_IF_KNOWN(n, CS_ACCUMULATE(rorx, n, old, x), cs_rorx32(old, x, n))
#if __riscv_xlen == 64
#define cs_rolx64(old, x, n) CS_IF_KNOWN(n, CS_ACCUMULATE(rolx64, n, old, x), cs_rolx64(old, x, n))
#define cs_rorx64(old, x, n) CS_IF_KNOWN(n, CS_ACCUMULATE(rorx64, n, old, x), cs_rorx64(old, x, n))
#endif
#endif

#endif

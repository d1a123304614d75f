/*
 * SBOX: the entry of a table of 256 words, at rs1, that one byte of rs2 selects. The address is joined and not added,
 * so the table is aligned to 1 KiB. The constant is the number of the S-box cache, 0 to 3, and then the byte's.
 *
 * SBOX need not see a store to its table until SBOXSYNC has run. With the alias bit it sees every store.
 */
#ifndef CS_EXTENSIONS_SBOX_H
#define CS_EXTENSIONS_SBOX_H

#include "extension.h"

CS_EXTENSION(unit = sbox, latency = 2, category = substitutions)
CS_INSTRUCTION(sbox, 32, 0x0b, 4, 0x00, reads = rs1 rs2, writes = rd, constant_bits = 4, memory = table)
CS_INSTRUCTION(sbox_aliased, 32, 0x0b, 4, 0x10, reads = rs1 rs2, writes = rd, constant_bits = 4, memory = load)
CS_INSTRUCTION(sboxsync, 32, 0x0b, 4, 0x20, memory = sync)

#define CS_SBOX_ALIGNMENT 1024

CS_INLINE uintptr_t cs_sbox_address(uintptr_t table, uint32_t index, unsigned byte)
{
    return (table & ~(uintptr_t)(CS_SBOX_ALIGNMENT - 1)) | (index >> 8 * byte & 0xff) << 2;
}

CS_INLINE uint32_t cs_sbox(const uint32_t *table, uint32_t index, unsigned cache, unsigned byte)
{
    (void)cache;
    return *(const uint32_t *)cs_sbox_address((uintptr_t)table, index, byte);
}

CS_INLINE void cs_sbox_sync(void) {}

CS_EXECUTE(sbox, address = cs_sbox_address(rs1, rs2, constant & 3))
CS_EXECUTE(sbox_aliased, address = cs_sbox_address(rs1, rs2, constant & 3))
CS_EXECUTE(sboxsync, (void)0)

#if defined(__riscv) && defined(CS_HAS_SBOX)
/* The operand "A" tells the compiler that the table is read. */
#define CS_LOOK_UP(name, table, index, cache, byte)                                                                    \
    CS_IF_KNOWN((cache) << 2 | (byte),                                                                                 \
                CS_RESULT(name, 0, "=r", "%1, %2", "r"(table), "r"((uint32_t)(index)),                                 \
                          "A"(*(const uint32_t(*)[256])(table)), CS_ENCODING(name, (cache) << 2 | (byte))),            \
                (cs_sbox)(table, index, cache, byte))
#define cs_sbox(...) CS_LOOK_UP(sbox, __VA_ARGS__)
#define cs_sbox_aliased(...) CS_LOOK_UP(sbox_aliased, __VA_ARGS__)
#define cs_sbox_sync() __asm__ volatile(CS_INSN "zero, zero, zero" : : CS_ENCODING(sboxsync, 0) : "memory")
#else
#define cs_sbox_aliased cs_sbox
#endif

#endif

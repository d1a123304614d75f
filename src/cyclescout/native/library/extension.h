/*
 * Custom RISC-V instructions. Each header in extensions/ is one extension, which a target switches on by the file's
 * name. Cyclescout reads the first two declarations below as text, so their facts are plain words.
 *
 *     CS_EXTENSION(unit = ..., latency = ..., category = ...)
 *     CS_INSTRUCTION(name, width, opcode, funct3, funct7, reads = ..., writes = ...)
 *     CS_EXECUTE(name, statement)
 *
 * Every instruction has the R format, or R4 if it names rs3. Its constant, if any, is the low bits of funct7. One of
 * width 32 ignores the upper half of a 64-bit register and extends the sign of its results, as RV64's own do. One of
 * width 64 exists on RV64 only.
 *
 * What an instruction does is written once, as a C function. The simulator runs that through CS_EXECUTE, and it is
 * also what the library calls wherever the instruction is missing. Where it is there, a macro of the function's name
 * puts the instruction in its place.
 */
#ifndef CS_EXTENSION_H
#define CS_EXTENSION_H

#include "routine.h"

#define CS_EXTENSION(...)

#define CS_INSTRUCTION(name, width, opcode, funct3, funct7, ...)                                                       \
    typedef uint##width##_t cs_##name##_word;                                                                          \
    enum { cs_##name##_opcode = opcode, cs_##name##_funct3 = funct3, cs_##name##_funct7 = funct7 };

/* Its statement sees rd, rs1, rs2, rs3 and `constant`. One that loads sets `address` instead of rd. */
#ifndef CS_EXECUTE
#define CS_EXECUTE(name, ...)
#endif

/* For __asm__: the text that comes before the registers, and the inputs that it needs. */
#define CS_INSN ".insn r %[opcode], %[funct3], %[funct7], "
#define CS_INSN_R4 ".insn r4 %[opcode], %[funct3], %[funct7], "
#define CS_ENCODING(name, constant)                                                                                    \
    [opcode] "i"(cs_##name##_opcode), [funct3] "i"(cs_##name##_funct3), [funct7] "i"(cs_##name##_funct7 | (constant))

/* The rd of an instruction that reads rs1 and rs2, and of one that reads rd and rs1. */
#define CS_COMPUTE(name, constant, a, b)                                                                               \
    CS_RESULT(name, 0, "=r", "%z1, %z2", "rJ"((cs_##name##_word)(a)), "rJ"((cs_##name##_word)(b)),                     \
              CS_ENCODING(name, constant))
#define CS_ACCUMULATE(name, constant, old, a)                                                                          \
    CS_RESULT(name, old, "+r", "%1, zero", "r"((cs_##name##_word)(a)), CS_ENCODING(name, constant))

/* Where the compiler does not know a constant, as behind an inline function at -O0, the C function does the work. */
#define CS_IF_KNOWN(constant, instruction, function) (__builtin_constant_p(constant) ? instruction : function)

/* The rd of any instruction. Its variable is numbered, because calls nest. */
#define CS_RESULT(...) CS_RESULT_NUMBERED(__COUNTER__, __VA_ARGS__)
#define CS_RESULT_NUMBERED(...) CS_RESULT_IN(__VA_ARGS__)
#define CS_RESULT_IN(number, name, old, constraint, sources, ...)                                                      \
    __extension__({                                                                                                    \
        cs_##name##_word cs_rd_##number = (old);                                                                       \
        __asm__(CS_INSN "%0, " sources : constraint(cs_rd_##number) : __VA_ARGS__);                                    \
        cs_rd_##number;                                                                                                \
    })

#endif

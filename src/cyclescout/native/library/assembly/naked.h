/*
 * Functions that are assembly from their first instruction to their last, so that no flag of the compiler changes
 * them. Each has a portable twin for every other processor, and for the tracer.
 *
 * A function named csi_* is internal: it is not traced, and one in assembly may keep no register.
 */
#ifndef CS_NAKED_H
#define CS_NAKED_H

#ifdef __GNUC__
#ifdef __thumb__
#define CS_ASSEMBLY_FOR_THUMB
#endif
#ifdef __thumb2__
#define CS_ASSEMBLY_FOR_THUMB2
#ifdef __ARM_FEATURE_DSP
#define CS_ASSEMBLY_FOR_UMAAL
#endif
#endif
#if defined(__riscv_mul) && __riscv_xlen == 32 && !defined(__riscv_32e)
#define CS_ASSEMBLY_FOR_RV32
#endif

#if __has_attribute(no_stack_protector)
#define CS_ASSEMBLY __attribute__((naked, used, aligned(4), no_instrument_function, no_stack_protector))
#else
#define CS_ASSEMBLY __attribute__((naked, used, aligned(4), no_instrument_function, optimize("no-stack-protector")))
#endif

#ifdef __thumb__
#define CS_ASSEMBLY_SYNTAX ".syntax unified\n"
#else
#define CS_ASSEMBLY_SYNTAX
#endif

/* The compiler reports no frame for such a function, so the name of a symbol tells its bytes. */
#define CS_ASSEMBLY_BODY(name, frame_bytes, text) __asm__(CS_ASSEMBLY_SYNTAX CS_FRAME_SYMBOL(name, frame_bytes) text)
#define CS_FRAME_SYMBOL(name, frame_bytes) ".set " #name ".frame." #frame_bytes ", 0\n"

/* Lets a function use the FPU's registers in a build with soft float. */
#ifdef __ARM_FP
#define CS_WITH_FPU
#else
#define CS_WITH_FPU ".fpu fpv4-sp-d16\n"
#endif

/* For a list of registers to save. */
#ifdef CYCLESCOUT_RESERVED_R9
#define CS_R9_AND
#else
#define CS_R9_AND "r9, "
#endif
#endif

#endif

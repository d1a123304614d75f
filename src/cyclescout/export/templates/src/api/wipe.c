/*
 * On Arm and RISC-V the stack is wiped in assembly, because a C function's own frame has padding that it cannot reach.
 * The stack pointer moves down with the wipe, so interrupts and a stack limit work as ever.
 */
#include "api/wipe.h"

#if defined(__GNUC__) && (defined(__arm__) || defined(__riscv))
#if __has_attribute(no_stack_protector)
#define NO_PROTECTOR no_stack_protector
#else
#define NO_PROTECTOR optimize("no-stack-protector")
#endif
#if __has_attribute(noipa)
#define OPAQUE noipa
#else
#define OPAQUE noinline
#endif
#define ASSEMBLY __attribute__((naked, no_instrument_function, NO_PROTECTOR, OPAQUE))
#define UNNAMED __attribute__((unused))
#endif

#if defined(ASSEMBLY) && defined(__arm__)
/*
 * A kernel that keeps secrets in the FPU's registers does so on any core with the DSP instructions, under soft float
 * too. The compiler may do the same in a build with an FPU, unless the explored flags forbid it.
 * The words are `vmov dN, r1, r2`, which an assembler refuses by name under some float flags.
 */
#if (defined(CYCLESCOUT_WIPES_FPU) && (defined(__ARM_FEATURE_DSP) || defined(__ARM_FP))) || \
    (defined(__ARM_FP) && !defined(CYCLESCOUT_EXPLORED_BUILD))
#define CLEAR_FPU ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n .inst 0xec421b10 + \\n\n .endr\n"
#else
#define CLEAR_FPU ""
#endif

ASSEMBLY void cyclescout_wipe_frames(size_t bytes UNNAMED)
{
    __asm__(".syntax unified\n mov ip, sp\n movs r1, #0\n movs r2, #0\n movs r3, #0\n" CLEAR_FPU
            "1: push {r1, r2}\n push {r1, r2}\n subs r0, #16\n bhi 1b\n"
            "mov sp, ip\n bx lr\n");
}

/* r9 keeps its value, since the callback may rely on it as the platform's register. */
ASSEMBLY void cyclescout_call_clean(void (*callback)(void) UNNAMED)
{
    __asm__(".syntax unified\n mov r1, r8\n mov r2, r10\n mov r3, r11\n push {r1-r7, lr}\n"
            "movs r1, #0\n movs r2, #0\n movs r3, #0\n movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
            "mov r8, r1\n mov r10, r1\n mov r11, r1\n mov ip, r1\n"
            "blx r0\n"
            "pop {r1-r7}\n mov r8, r1\n mov r10, r2\n mov r11, r3\n pop {pc}\n");
}
#elif defined(ASSEMBLY)
#if __riscv_xlen == 64
#define STORE "sd"
#define LOAD "ld"
#define WORD "8"
#else
#define STORE "sw"
#define LOAD "lw"
#define WORD "4"
#endif
#ifdef __riscv_32e
#define EACH_SAVED ".irp n, 0, 1\n"
#define EACH_SCRATCH ".irp name, t0, t1, t2, a1, a2, a3, a4, a5\n"
#else
#define EACH_SAVED ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
#define EACH_SCRATCH ".irp name, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7\n"
#endif
#define CLEAR_SCRATCH EACH_SCRATCH "li \\name, 0\n .endr\n"

ASSEMBLY void cyclescout_wipe_frames(size_t bytes UNNAMED)
{
    __asm__(CLEAR_SCRATCH "mv a1, sp\n sub a0, sp, a0\n"
            "1: addi sp, sp, -16\n sw zero, 0(sp)\n sw zero, 4(sp)\n sw zero, 8(sp)\n sw zero, 12(sp)\n"
            "bltu a0, sp, 1b\n mv sp, a1\n ret\n");
}

ASSEMBLY void cyclescout_call_clean(void (*callback)(void) UNNAMED)
{
    __asm__("addi sp, sp, -16 - 12 * " WORD "\n" STORE " ra, 12 * " WORD "(sp)\n"
            EACH_SAVED STORE " s\\n, \\n * " WORD "(sp)\n li s\\n, 0\n .endr\n" CLEAR_SCRATCH
            "jalr a0\n"
            EACH_SAVED LOAD " s\\n, \\n * " WORD "(sp)\n .endr\n"
            LOAD " ra, 12 * " WORD "(sp)\n addi sp, sp, 16 + 12 * " WORD "\n ret\n");
}
#else
#ifdef __GNUC__
__attribute__((noinline)) void cyclescout_wipe_frames(size_t bytes)
{
    cyclescout_wipe_memory(__builtin_alloca(bytes), bytes);
}
#else
void cyclescout_wipe_frames(size_t bytes)
{
    uint32_t frames[(CYCLESCOUT_STACK_BYTES + 3) / 4];
    (void)bytes;
    cyclescout_wipe_memory(frames, sizeof frames);
}
#endif

void cyclescout_call_clean(void (*callback)(void))
{
    callback();
}
#endif

#ifdef __GNUC__
typedef uint32_t __attribute__((may_alias)) any_word;
#else
typedef uint32_t any_word;
#endif

void cyclescout_wipe_memory(void *memory, size_t bytes)
{
    volatile any_word *word = memory;
    for (; bytes >= 16; bytes -= 16, word += 4) {
        word[0] = 0;
        word[1] = 0;
        word[2] = 0;
        word[3] = 0;
    }
    for (; bytes >= 4; bytes -= 4)
        *word++ = 0;
}

/*
 * step_umaal.h, with its four-row loops in assembly: they need every register, and compilers spill some.
 * routines.h has the contracts.
 *
 * r0 walks t, and r1 the other operand up to lr. r4, r5, r6 and r8 are the rows' multipliers, and r9 to r12 what is
 * pending. r7 points to a frame of words: its own old value, since it may be the compiler's frame pointer, then the
 * operand's end, then all else.
 */
#include "kernels/step_umaal.h"

#ifdef CS_UMAAL_ASSEMBLY
#define CS_OWN_ADD_PRODUCT
#define CS_OWN_SQUARE
#define CS_OWN_REDUCE
#define CS_OWN_INTERLEAVE

#define CS_MULTIPLIERS "{r4, r5, r6, r8}"
#define CS_PENDING "{r9, r10, r11, r12}"
#define CS_NOTHING_PENDING "mov r9, #0\n mov r10, #0\n mov r11, #0\n mov r12, #0\n"

/* The two loads are adjacent so that they overlap, and the store is early so that r0 is ready in time. */
#define CS_PASS(load_offset)                                                                                           \
    ".p2align 2\n"                                                                                                     \
    "1: .rept " CS_TEXT(CS_COLUMNS) "\n"                                                                               \
    "ldr r2, [r1], #4\n ldr r3, [r0, #" #load_offset "]\n"                                                            \
    "umaal r3, r9, r2, r4\n umaal r9, r10, r2, r5\n str r3, [r0], #4\n"                                                \
    "umaal r10, r11, r2, r6\n umaal r11, r12, r2, r8\n"                                                                \
    ".endr\n cmp r1, lr\n bne 1b\n"

#define CS_WITH_FRAME(t, a, frame, body)                                                                               \
    CS_REGISTER(cs_limb *, to, r0, t);                                                                                 \
    CS_REGISTER(const cs_limb *, from, r1, a);                                                                         \
    CS_REGISTER(uintptr_t *, base, r2, frame);                                                                         \
    __asm__ volatile("str r7, [r2]\n mov r7, r2\n ldr lr, [r2, #4]\n" body "ldr r7, [r7]\n"                            \
                     : "+r"(to), "+r"(from), "+r"(base)                                                                \
                     :                                                                                                 \
                     : "r3", "r4", "r5", "r6", "r8", "r9", "r10", "r11", "r12", "lr", "cc", "memory")

CS_INLINE void cs_own_add_product(cs_limb *t, const cs_limb *a, size_t n, const cs_limb *x, size_t rows)
{
    uintptr_t frame[] = {0, (uintptr_t)(a + n), (uintptr_t)x, (uintptr_t)(x + rows), n * sizeof *t};
    CS_WITH_FRAME(t, a, frame,
                  "ldr r2, [r7, #8]\n"
                  "0: ldm r2!, " CS_MULTIPLIERS "\n str r2, [r7, #8]\n" CS_NOTHING_PENDING CS_PASS(0)
                  "stm r0!, " CS_PENDING "\n"
                  "ldr r2, [r7, #8]\n ldr r3, [r7, #12]\n ldr r4, [r7, #16]\n"
                  "subs r0, r0, r4\n subs r1, r1, r4\n cmp r2, r3\n bne 0b\n");
}

CS_INLINE void cs_own_square(cs_limb *t, const cs_limb *a, size_t n)
{
    uintptr_t frame[] = {0, (uintptr_t)(a + n), 0, (uintptr_t)t, (uintptr_t)a};
    CS_WITH_FRAME(t, a, frame,
                  /* The products among a pass's own multipliers, then those with the limbs after them. */
                  "0: ldm r1!, " CS_MULTIPLIERS "\n str r1, [r7, #8]\n"
                  "ldr r2, [r0, #4]\n ldr r3, [r0, #8]\n ldr r12, [r0, #12]\n mov r9, #0\n mov r10, #0\n mov r11, #0\n"
                  "umaal r2, r9, r5, r4\n"
                  "umaal r3, r9, r6, r4\n umaal r9, r10, r6, r5\n"
                  "umaal r12, r9, r8, r4\n umaal r9, r10, r8, r5\n umaal r10, r11, r8, r6\n"
                  "str r2, [r0, #4]\n str r3, [r0, #8]\n str r12, [r0, #12]\n adds r0, #16\n mov r12, #0\n"
                  "cmp r1, lr\n beq 2f\n" CS_PASS(0)
                  "2: ldr r1, [r7, #8]\n stm r0!, " CS_PENDING "\n subs r2, lr, r1\n sub r0, r0, r2\n bne 0b\n"

                  /* Twice those, and the diagonal. */
                  "ldr r0, [r7, #12]\n ldr r1, [r7, #16]\n movs r5, #0\n movs r6, #2\n"
                  ".p2align 2\n"
                  "3: .rept " CS_TEXT(CS_COLUMNS) "\n"
                  "ldr r4, [r1], #4\n ldr r8, [r0]\n ldr r9, [r0, #4]\n"
                  "umull r2, r3, r4, r4\n umaal r2, r5, r8, r6\n umaal r3, r5, r9, r6\n"
                  "str r3, [r0, #4]\n str r2, [r0], #8\n"
                  ".endr\n cmp r1, lr\n bne 3b\n");
}

/*
 * Both reductions keep the carry, the inverse, the length in bytes and where to stop in the frame, in that order.
 * In a pass's first columns m's low limbs are the rows. Each clears r3 again, and leaves a limb of q in t.
 */
#define CS_FIRST_COLUMNS                                                                                               \
    "ldr lr, [r7, #12]\n ldm r0, " CS_PENDING "\n ldm r1!, " CS_MULTIPLIERS "\n movs r3, #0\n"                         \
    ".rept 4\n mul r2, r9, lr\n str r2, [r0], #4\n"                                                                    \
    "umaal r3, r9, r2, r4\n umaal r9, r10, r2, r5\n umaal r10, r11, r2, r6\n umaal r11, r12, r2, r8\n"                 \
    ".endr\n ldr lr, [r7, #4]\n"

/* Adds what is pending, and the carry, to the four limbs that were just loaded. Leaves where to stop in lr. */
#define CS_LAST_COLUMNS                                                                                                \
    "ldr r2, [r7, #8]\n ldr r3, [r7, #16]\n ldr lr, [r7, #20]\n"                                                       \
    "lsrs r2, r2, #1\n adcs r4, r4, r9\n adcs r5, r5, r10\n adcs r6, r6, r11\n adcs r8, r8, r12\n"                     \
    "adcs r2, r2, r2\n str r2, [r7, #8]\n stm r0!, " CS_MULTIPLIERS "\n subs r0, r0, r3\n"

CS_INLINE cs_limb cs_own_reduce(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse)
{
    uintptr_t frame[] = {0, (uintptr_t)(m + n), 0, inverse, n * sizeof *t, (uintptr_t)(t + n)};
    CS_WITH_FRAME(t, m, frame,
                  "0:" CS_FIRST_COLUMNS "ldmdb r0, " CS_MULTIPLIERS "\n cmp r1, lr\n beq 2f\n" CS_PASS(0)
                  "2: ldm r0, " CS_MULTIPLIERS "\n" CS_LAST_COLUMNS "subs r1, r1, r3\n cmp r0, lr\n bne 0b\n");
    return (cs_limb)frame[2];
}

/* t[0, n) is zero, and the result stays there. */
CS_INLINE cs_limb cs_own_interleave(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_limb *m, size_t n,
                                    cs_limb inverse)
{
    uintptr_t frame[] = {0, (uintptr_t)(m + n), 0, inverse, n * sizeof *t, (uintptr_t)(b + n),
                         (uintptr_t)a, (uintptr_t)b};
    CS_WITH_FRAME(t, a, frame,
                  "ldr r2, [r7, #28]\n ldr r3, [r7, #16]\n"
                  "0: ldr r1, [r7, #24]\n ldm r2!, " CS_MULTIPLIERS "\n str r2, [r7, #28]\n add lr, r1, r3\n"
                  CS_NOTHING_PENDING CS_PASS(0)
                  "ldr r1, [r7, #4]\n ldr r3, [r7, #16]\n stm r0, " CS_PENDING "\n subs r0, r0, r3\n subs r1, r1, r3\n"
                  CS_FIRST_COLUMNS "ldmdb r0!, " CS_MULTIPLIERS "\n cmp r1, lr\n beq 2f\n" CS_PASS(16)
                  "2: ldrd r4, r5, [r0, #16]\n ldrd r6, r8, [r0, #24]\n" CS_LAST_COLUMNS
                  "ldr r2, [r7, #28]\n cmp r2, lr\n bne 0b\n");
    return (cs_limb)frame[2];
}
#endif

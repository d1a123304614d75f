/*
 * step_umaal.h, with its four-row loops in assembly: they need every register, and compilers spill some.
 * routines.h has the contracts.
 *
 * r0 walks t, and r1 the other operand up to lr. r4, r5, r6 and r8 are the rows' multipliers, and `low` and r10 to r12
 * what is pending. `frame` points to all else. These two are r9 and r7, which are saved and restored here. Where r9 must
 * keep its value even during a call, as when interrupt handlers rely on it, define CYCLESCOUT_RESERVED_R9.
 */
#include "kernels/step_umaal.h"

#ifdef CS_UMAAL_ASSEMBLY
#define CS_OWN_ADD_PRODUCT
#define CS_OWN_SQUARE
#define CS_OWN_REDUCE
#define CS_OWN_INTERLEAVE

#define CS_MULTIPLIERS "{r4, r5, r6, r8}"
#define CS_PENDING "{low, r10, r11, r12}"
#define CS_NOTHING_PENDING "mov low, #0\n mov r10, #0\n mov r11, #0\n mov r12, #0\n"

/* With this aligned, and a wide form (.w) here and there, no pass needs padding before it. */
#define CS_OUTER_LOOP ".p2align 2\n0:"

/* The two loads are adjacent so that they overlap, and the store is early so that r0 is ready in time. */
#define CS_PASS(load_offset)                                                                                           \
    ".p2align 2\n"                                                                                                     \
    "1:" CS_REPEAT(CS_COLUMNS,                                                                                         \
    "ldr r2, [r1], #4\n ldr r3, [r0, #" #load_offset "]\n"                                                             \
    "umaal r3, low, r2, r4\n umaal low, r10, r2, r5\n str r3, [r0], #4\n"                                              \
    "umaal r10, r11, r2, r6\n umaal r11, r12, r2, r8\n")                                                               \
    "cmp r1, lr\n bne 1b\n"

#if defined(CYCLESCOUT_RESERVED_R9) || defined(__ARM_RWPI)
/* r7 takes the place of r9, and a copy of the frame stands at the stack pointer. Only `state` is copied back. */
#define CS_ENTER                                                                                                       \
    "low .req r7\n frame .req sp\n"                                                                                    \
    "push {r2, r7}\n ldm r2, {r3-r8, r10, r11}\n push {r3-r8, r10, r11}\n mov lr, r4\n"
#define CS_LEAVE "ldr r3, [sp, #8]\n add sp, #32\n pop {r2, r7}\n str r3, [r2, #8]\n"
#else
#define CS_ENTER "low .req r9\n frame .req r7\n strd r9, r7, [r2, #-4]\n ldr lr, [r2, #4]\n mov r7, r2\n"
#define CS_LEAVE "ldrd r9, r7, [r7, #-4]\n"
#endif

/* The assembly's offsets count from `r7`. */
typedef struct {
    uintptr_t r9, r7, end, state, words[5];
} cs_frame;

#define CS_WITH_FRAME(t, a, frame, body)                                                                               \
    CS_REGISTER(cs_limb *, to, r0, t);                                                                                 \
    CS_REGISTER(const cs_limb *, from, r1, a);                                                                         \
    CS_REGISTER(uintptr_t *, base, r2, &frame.r7);                                                                     \
    __asm__ volatile(CS_ENTER body CS_LEAVE ".unreq low\n .unreq frame\n"                                              \
                     : "+r"(to), "+r"(from), "+r"(base)                                                                \
                     :                                                                                                 \
                     : "r3", "r4", "r5", "r6", "r8", "r10", "r11", "r12", "lr", "cc", "memory")

CS_INLINE void cs_own_add_product(cs_limb *t, const cs_limb *a, size_t n, const cs_limb *x, size_t rows)
{
    cs_frame frame;
    frame.end = (uintptr_t)(a + n);
    frame.state = (uintptr_t)x;
    frame.words[0] = (uintptr_t)(x + rows);
    frame.words[1] = n * sizeof *t;
    CS_WITH_FRAME(t, a, frame,
                  "ldr r2, [frame, #8]\n"
                  CS_OUTER_LOOP "ldm r2!, " CS_MULTIPLIERS "\n str.w r2, [frame, #8]\n"
                  CS_NOTHING_PENDING CS_PASS(0)
                  "stm r0!, " CS_PENDING "\n"
                  "ldr r2, [frame, #8]\n ldr r3, [frame, #12]\n ldr r4, [frame, #16]\n"
                  "subs r0, r0, r4\n subs r1, r1, r4\n cmp r2, r3\n bne 0b\n");
}

CS_INLINE void cs_own_square(cs_limb *t, const cs_limb *a, size_t n)
{
    cs_frame frame;
    frame.end = (uintptr_t)(a + n);
    frame.words[0] = (uintptr_t)t;
    frame.words[1] = (uintptr_t)a;
    CS_WITH_FRAME(t, a, frame,
                  /* The products among a pass's own multipliers, then those with the limbs after them. */
                  CS_OUTER_LOOP "ldm r1!, " CS_MULTIPLIERS "\n str r1, [frame, #8]\n"
                  "ldr r2, [r0, #4]\n ldr r3, [r0, #8]\n ldr r12, [r0, #12]\n mov low, #0\n mov r10, #0\n mov r11, #0\n"
                  "umaal r2, low, r5, r4\n"
                  "umaal r3, low, r6, r4\n umaal low, r10, r6, r5\n"
                  "umaal r12, low, r8, r4\n umaal low, r10, r8, r5\n umaal r10, r11, r8, r6\n"
                  "str r2, [r0, #4]\n str r3, [r0, #8]\n str r12, [r0, #12]\n adds r0, #16\n mov r12, #0\n"
                  "cmp r1, lr\n beq 2f\n" CS_PASS(0)
                  "2: ldr r1, [frame, #8]\n stm r0!, " CS_PENDING "\n subs r2, lr, r1\n sub r0, r0, r2\n bne 0b\n"

                  /* Twice those, and the diagonal. */
                  "ldr r0, [frame, #12]\n ldr r1, [frame, #16]\n movs r5, #0\n movs r6, #2\n"
                  ".p2align 2\n"
                  "3:" CS_REPEAT(CS_COLUMNS,
                  "ldr r4, [r1], #4\n ldr r8, [r0]\n ldr low, [r0, #4]\n"
                  "umull r2, r3, r4, r4\n umaal r2, r5, r8, r6\n umaal r3, r5, low, r6\n"
                  "str r3, [r0, #4]\n str r2, [r0], #8\n")
                  "cmp r1, lr\n bne 3b\n");
}

/* A reduction's state is its carry. */
CS_INLINE void cs_begin_reduction(cs_frame *frame, const cs_limb *m, size_t n, cs_limb inverse, const cs_limb *stop)
{
    frame->end = (uintptr_t)(m + n);
    frame->state = 0;
    frame->words[0] = inverse;
    frame->words[1] = n * sizeof *m;
    frame->words[2] = (uintptr_t)stop;
}

/* In a pass's first columns m's low limbs are the rows. Each clears r3 again, and leaves a limb of q in t. */
#define CS_FIRST_COLUMNS                                                                                               \
    "ldr lr, [frame, #12]\n ldm r0, " CS_PENDING "\n ldm r1!, " CS_MULTIPLIERS "\n movs r3, #0\n"                      \
    CS_REPEAT(4, "mul r2, low, lr\n str r2, [r0], #4\n"                                                                \
    "umaal r3, low, r2, r4\n umaal low, r10, r2, r5\n umaal r10, r11, r2, r6\n umaal r11, r12, r2, r8\n")              \
    "ldr lr, [frame, #4]\n"

/* Adds what is pending, and the carry, to the four limbs that were just loaded. Leaves where to stop in lr. */
#define CS_LAST_COLUMNS                                                                                                \
    "ldr r2, [frame, #8]\n ldr r3, [frame, #16]\n ldr lr, [frame, #20]\n"                                              \
    "lsrs r2, r2, #1\n adcs r4, r4, low\n adcs r5, r5, r10\n adcs r6, r6, r11\n adcs r8, r8, r12\n"                    \
    "adcs r2, r2, r2\n str r2, [frame, #8]\n stm r0!, " CS_MULTIPLIERS "\n subs r0, r0, r3\n"

CS_INLINE cs_limb cs_own_reduce(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse)
{
    cs_frame frame;
    cs_begin_reduction(&frame, m, n, inverse, t + n);
    CS_WITH_FRAME(t, m, frame,
                  CS_OUTER_LOOP CS_FIRST_COLUMNS
                  "ldmdb r0, " CS_MULTIPLIERS "\n cmp r1, lr\n beq.w 2f\n" CS_PASS(0)
                  "2: ldm r0, " CS_MULTIPLIERS "\n" CS_LAST_COLUMNS "subs r1, r1, r3\n cmp r0, lr\n bne 0b\n");
    return (cs_limb)frame.state;
}

/* t[0, n) is zero, and the result stays there. */
CS_INLINE cs_limb cs_own_interleave(cs_limb *t, const cs_limb *a, const cs_limb *b, const cs_limb *m, size_t n,
                                    cs_limb inverse)
{
    cs_frame frame;
    cs_begin_reduction(&frame, m, n, inverse, b + n);
    frame.words[3] = (uintptr_t)a;
    frame.words[4] = (uintptr_t)b;
    CS_WITH_FRAME(t, a, frame,
                  "ldr r2, [frame, #28]\n ldr r3, [frame, #16]\n"
                  CS_OUTER_LOOP
                  "ldr r1, [frame, #24]\n ldm r2!, " CS_MULTIPLIERS "\n str r2, [frame, #28]\n add lr, r1, r3\n"
                  CS_NOTHING_PENDING CS_PASS(0)
                  "ldr r1, [frame, #4]\n ldr r3, [frame, #16]\n stm r0, " CS_PENDING "\n subs r0, r0, r3\n subs r1, r1, r3\n"
                  CS_FIRST_COLUMNS "ldmdb r0!, " CS_MULTIPLIERS "\n cmp r1, lr\n beq.w 2f\n" CS_PASS(16)
                  "2: ldrd r4, r5, [r0, #16]\n ldrd r6, r8, [r0, #24]\n" CS_LAST_COLUMNS
                  "ldr r2, [frame, #28]\n cmp r2, lr\n bne 0b\n");
    return (cs_limb)frame.state;
}
#endif

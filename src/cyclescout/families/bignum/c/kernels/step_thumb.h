/*
 * step_halves.h, with its loops in assembly for the Cortex-M0 and M0+: 23 instructions a limb. The eight registers
 * that can multiply leave room for one row only. pass.h and routines.h have the contracts.
 */
#include "kernels/step_halves.h"
#include "ct/thumb.h"

#ifdef CS_THUMB_ASSEMBLY
#define CS_OWN_LOOP
#define CS_OWN_SQUARE
#define CS_OWN_REDUCE

/* Splits the multiplier in r3 into r3 and r8, and clears the carry, r2. */
#define CS_BEGIN_ROW "lsrs r4, r3, #16\n mov r8, r4\n uxth r3, r3\n movs r2, #0\n"

#define CS_COLUMN_BYTES 46 /* 23 instructions of 2 bytes */

/* r0 walks t, and r1 the other operand up to lr. MULS, MOV and MOVS leave the carry flag alone. */
#define CS_ROW(width, load_offset)                                                                                     \
    "1:" CS_REPEAT_NARROW(width,                                                                                       \
    "ldm r1!, {r5}\n uxth r4, r5\n lsrs r5, r5, #16\n"                                                                 \
    "movs r6, r4\n muls r6, r3, r6\n adds r6, r6, r2\n" /* a0 x0 + carry */                                            \
    "mov r2, r8\n muls r4, r2, r4\n"                    /* a0 x1 */                                                    \
    "muls r2, r5, r2\n"                                 /* a1 x1, which gathers the next carry */                      \
    "muls r5, r3, r5\n"                                 /* a1 x0 */                                                    \
    "movs r7, #0\n adcs r2, r7\n"                                                                                      \
    "uxth r7, r4\n adds r5, r5, r7\n lsrs r4, r4, #16\n" /* a product has room for another half */                     \
    "ldr r7, [r0, #" #load_offset "]\n adds r6, r6, r7\n adcs r2, r4\n"                                                \
    "lsls r7, r5, #16\n lsrs r5, r5, #16\n adds r6, r6, r7\n adcs r2, r5\n"                                            \
    "stm r0!, {r6}\n")                                                                                                 \
    "cmp r1, lr\n bne 1b\n"

#define CS_ROW_STATEMENT(width, load_offset)                                                                           \
    __asm__ volatile(CS_THUMB(CS_BEGIN_ROW CS_ROW(width, load_offset))                                                 \
                     : "+r"(to), "+r"(from), "=&r"(carry), "+r"(multiplier)                                            \
                     : "r"(end)                                                                                        \
                     : "r8", CS_THUMB_CLOBBERS)

/* With one row, a whole pass is one loop, and begins with nothing pending. */
CS_INLINE void cs_own_loop(cs_limb *pending, cs_limb *t, size_t drop, const cs_limb *a, size_t n, const cs_limb *x)
{
    CS_REGISTER(cs_limb *, to, r0, t - drop);
    CS_REGISTER(const cs_limb *, from, r1, a);
    CS_REGISTER(cs_limb, carry, r2, 0);
    CS_REGISTER(cs_limb, multiplier, r3, x[0]);
    CS_REGISTER(const cs_limb *, end, lr, a + n);
    if (drop)
        CS_ROW_STATEMENT(CS_COLUMNS, 4);
    else
        CS_ROW_STATEMENT(CS_COLUMNS, 0);
    pending[0] = carry;
}

CS_INLINE void cs_own_square(cs_limb *t, const cs_limb *a, size_t n)
{
    t[2 * n - 1] = 0;
    CS_REGISTER(cs_limb *, to, r0, t + 1);
    CS_REGISTER(const cs_limb *, end, lr, a + n);
    CS_REGISTER(const cs_limb *, from, r1, a);
    CS_REGISTER(size_t, row_bytes, r10, (n - 1) * sizeof *a);
    CS_REGISTER(const cs_limb *, first, r11, a);
    __asm__ volatile(
        CS_THUMB("0: ldm r1!, {r3}\n" CS_BEGIN_ROW
                 /* A row whose length is no multiple of the unrolling jumps into the loop. */
                 ".if " CS_TEXT(CS_COLUMNS) " == 4\n"
                 "mov r4, r10\n rsbs r4, r4, #0\n lsls r4, r4, #28\n lsrs r4, r4, #30\n"
                 "movs r5, #" CS_TEXT(CS_COLUMN_BYTES) "\n muls r4, r5, r4\n add pc, r4\n nop\n"
                 ".endif\n"
                 CS_ROW(CS_COLUMNS, 0)
                 "str r2, [r0]\n"
                 "mov r4, r10\n subs r1, r1, r4\n subs r0, r0, r4\n adds r0, #8\n subs r4, #4\n mov r10, r4\n bne 0b\n"

                 /* Back to t, from t + 2n - 1. Then twice those products, and the diagonal. */
                 "mov r4, r11\n subs r1, r1, r4\n lsls r1, r1, #1\n subs r0, r0, r1\n subs r0, #4\n"
                 "mov r1, r11\n movs r2, #0\n"
                 "2: ldm r1!, {r4}\n lsrs r5, r4, #16\n uxth r4, r4\n"
                 "movs r6, r4\n muls r6, r5, r6\n muls r4, r4, r4\n muls r5, r5, r5\n"
                 "lsls r7, r6, #17\n lsrs r6, r6, #15\n adds r4, r4, r7\n adcs r5, r6\n"
                 "adds r4, r4, r2\n movs r2, #0\n adcs r5, r2\n" /* a square has room for the carry */
                 "ldr r6, [r0]\n ldr r7, [r0, #4]\n adds r6, r6, r6\n adcs r7, r7\n adcs r2, r2\n"
                 "adds r4, r4, r6\n adcs r5, r7\n movs r6, #0\n adcs r2, r6\n"
                 "stm r0!, {r4, r5}\n cmp r1, lr\n bne 2b\n")
        : "+r"(to), "+r"(from), "+r"(row_bytes)
        : "r"(end), "r"(first)
        : "r2", "r3", "r8", CS_THUMB_CLOBBERS);
}

CS_INLINE cs_limb cs_own_reduce(cs_limb *t, const cs_limb *m, size_t n, cs_limb inverse)
{
    CS_REGISTER(cs_limb *, to, r0, t);
    CS_REGISTER(const cs_limb *, from, r1, m);
    CS_REGISTER(const cs_limb *, end, lr, m + n);
    /* No other register is free, so one holds a row's bytes from bit 16, the rows to come from bit 1, and the carry. */
    CS_REGISTER(size_t, state, r10, (n * sizeof *t << 16) + 2 * (n - 1));
    CS_REGISTER(cs_limb, factor, r11, inverse);
    __asm__ volatile(CS_THUMB("0: ldr r3, [r0]\n mov r4, r11\n muls r3, r4, r3\n" CS_BEGIN_ROW
                              CS_ROW(CS_COLUMNS, 0)
                              "ldr r4, [r0]\n mov r5, r10\n lsrs r5, r5, #1\n adcs r4, r2\n adcs r5, r5\n"
                              "stm r0!, {r4}\n lsrs r4, r5, #16\n subs r0, r0, r4\n subs r1, r1, r4\n"
                              "subs r5, #2\n mov r10, r5\n lsls r5, r5, #17\n bcc 0b\n")
                     : "+r"(to), "+r"(from), "+r"(state)
                     : "r"(end), "r"(factor)
                     : "r2", "r3", "r8", CS_THUMB_CLOBBERS);
    return state & 1;
}
#endif

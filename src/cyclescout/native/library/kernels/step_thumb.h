/*
 * step_halves.h, with its loop in assembly for the Cortex-M0 and M0+: 23 instructions a limb. The eight registers that
 * can multiply leave room for one row only.
 */
#include "kernels/step_halves.h"

#if defined(__GNUC__) && defined(__thumb__)
/*
 * See pass.h. MULS, MOV and MOVS leave the carry flag alone. r7 may be the frame pointer, so it is saved here rather
 * than named as clobbered.
 */
#define CS_THUMB_LOOP(width, load_offset)                                                                             \
    __asm__ volatile(".syntax unified\n"                                                                               \
                     "mov ip, r7\n"                                                                                    \
                     "1:\n"                                                                                            \
                     ".rept " #width "\n"                                                                              \
                     "ldm r1!, {r5}\n"                                                                                 \
                     "uxth r4, r5\n"                                                                                   \
                     "lsrs r5, r5, #16\n"                                                                              \
                     "movs r6, r4\n"                                                                                   \
                     "muls r6, r3, r6\n" /* a0 x0 */                                                                   \
                     "adds r6, r6, r2\n"                                                                               \
                     "mov r2, r8\n"                                                                                    \
                     "muls r4, r2, r4\n" /* a0 x1 */                                                                   \
                     "muls r2, r5, r2\n" /* a1 x1, which gathers the next carry */                                     \
                     "muls r5, r3, r5\n" /* a1 x0 */                                                                   \
                     "movs r7, #0\n"                                                                                   \
                     "adcs r2, r7\n"                                                                                   \
                     "uxth r7, r4\n"                                                                                   \
                     "adds r5, r5, r7\n" /* a product has room for another half */                                     \
                     "lsrs r4, r4, #16\n"                                                                              \
                     "ldr r7, [r0, #" #load_offset "]\n"                                                               \
                     "adds r6, r6, r7\n"                                                                               \
                     "adcs r2, r4\n"                                                                                   \
                     "lsls r7, r5, #16\n"                                                                              \
                     "lsrs r5, r5, #16\n"                                                                              \
                     "adds r6, r6, r7\n"                                                                               \
                     "adcs r2, r5\n"                                                                                   \
                     "stm r0!, {r6}\n"                                                                                 \
                     ".endr\n"                                                                                         \
                     "cmp r1, r9\n"                                                                                    \
                     "bne 1b\n"                                                                                        \
                     "mov r7, ip\n"                                                                                    \
                     : "+r"(to), "+r"(from), "+r"(carry)                                                               \
                     : "r"(x0), "r"(x1), "r"(end)                                                                      \
                     : "r4", "r5", "r6", "ip", "cc", "memory")

CS_INLINE cs_limb cs_own_loop(cs_limb pending, cs_limb *t, size_t drop, const cs_limb *a, size_t n, cs_limb x,
                              size_t width)
{
    cs_limb *first = t - drop, low = x & 0xffff, high = x >> 16;
    const cs_limb *last = a + n;
    register cs_limb *to __asm__("r0") = first;
    register const cs_limb *from __asm__("r1") = a;
    register cs_limb carry __asm__("r2") = pending;
    register cs_limb x0 __asm__("r3") = low;
    register cs_limb x1 __asm__("r8") = high;
    register const cs_limb *end __asm__("r9") = last;
    if (width == 1 && drop)
        CS_THUMB_LOOP(1, 4);
    else if (width == 1)
        CS_THUMB_LOOP(1, 0);
    else if (drop)
        CS_THUMB_LOOP(4, 4);
    else
        CS_THUMB_LOOP(4, 0);
    return carry;
}
#define CS_OWN_LOOP
#endif

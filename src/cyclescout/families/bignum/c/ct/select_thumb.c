/* Counting the index down borrows at one entry only, and SBCS turns that borrow into the mask. */
#include "ct/select.h"
#include "ct/thumb.h"

CS_ROUTINE const cs_limb *cs_select_thumb(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n)
{
    CS_TRACE((entries, n), ());
#ifdef CS_THUMB_ASSEMBLY
    CS_ROLLED
    for (size_t at = 0; at < n; at += CS_BLOCK) {
        CS_REGISTER(const cs_limb *, entry, r0, table + at);
        CS_REGISTER(size_t, countdown, r1, index);
        CS_REGISTER(size_t, stride, r8, n * sizeof *table);
        CS_REGISTER(const cs_limb *, end, lr, table + at + entries * n);
        CS_REGISTER(cs_limb *, to, r10, room + at);
        __asm__ volatile(CS_THUMB("movs r2, #0\n movs r3, #0\n movs r4, #0\n movs r5, #0\n"
                                  "1: .rept 2\n"
                                  "subs r1, #1\n sbcs r6, r6\n"
                                  "ldr r7, [r0]\n ands r7, r6\n orrs r2, r7\n"
                                  "ldr r7, [r0, #4]\n ands r7, r6\n orrs r3, r7\n"
                                  "ldr r7, [r0, #8]\n ands r7, r6\n orrs r4, r7\n"
                                  "ldr r7, [r0, #12]\n ands r7, r6\n orrs r5, r7\n"
                                  "add r0, r8\n"
                                  ".endr\n cmp r0, lr\n bne 1b\n"
                                  "mov r0, r10\n stm r0!, {r2, r3, r4, r5}\n")
                         : "+r"(entry), "+r"(countdown)
                         : "r"(stride), "r"(end), "r"(to)
                         : "r2", "r3", CS_THUMB_CLOBBERS);
    }
#else
    cs_gather(room, table, entries, index, n, CS_BLOCK);
#endif
    return room;
}

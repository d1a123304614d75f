/* As select_thumb.c, but one MLS, whose time is constant on every core with UMAAL, does the AND and the OR. */
#include "ct/select.h"
#include "ct/thumb.h"

CS_ROUTINE const cs_limb *cs_select_umaal(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n)
{
    CS_TRACE((entries, n), ());
#ifdef CS_UMAAL_ASSEMBLY
    /* One register counts down both the index, from bit 16, and the entries: a frame pointer and r9 leave no other. */
    const size_t counts = index << 16 | entries;
    CS_ROLLED
    for (cs_limb *to = room; to != room + n; to += CS_BLOCK, table += CS_BLOCK) {
        CS_REGISTER(const cs_limb *, entry, r4, table);
        CS_REGISTER(size_t, countdown, r5, counts);
        CS_REGISTER(size_t, stride, r6, n * sizeof *table);
        CS_REGISTER(cs_limb, f0, r8, 0);
        CS_REGISTER(cs_limb, f1, r10, 0);
        CS_REGISTER(cs_limb, f2, r11, 0);
        CS_REGISTER(cs_limb, f3, r12, 0);
        __asm__ volatile(".p2align 2\n"
                         "1:" CS_REPEAT(2, "ldm r4, {r0, r1, r2, r3}\n add r4, r6\n"
                                           "subs r5, #0x10001\n sbc lr, r0, r0\n"
                                           "mls r8, r0, lr, r8\n mls r10, r1, lr, r10\n"
                                           "mls r11, r2, lr, r11\n mls r12, r3, lr, r12\n")
                         "lsls r0, r5, #16\n bne 1b\n"
                         : "+r"(f0), "+r"(f1), "+r"(f2), "+r"(f3), "+r"(entry), "+r"(countdown)
                         : "r"(stride)
                         : "r0", "r1", "r2", "r3", "lr", "cc", "memory");
        to[0] = f0;
        to[1] = f1;
        to[2] = f2;
        to[3] = f3;
    }
#else
    cs_gather(room, table, entries, index, n, CS_BLOCK);
#endif
    return room;
}

/* As select_thumb.c, but one MLS, whose time is constant on every core with UMAAL, does the AND and the OR. */
#include "ct/select.h"
#include "ct/thumb.h"

CS_ROUTINE const cs_limb *cs_select_umaal(cs_limb *room, const cs_limb *table, size_t entries, size_t index, size_t n)
{
    CS_TRACE((entries, n), ());
#ifdef CS_UMAAL_ASSEMBLY
    size_t stride = n * sizeof *table, table_limbs = entries * n;
    CS_ROLLED
    for (cs_limb *to = room; to != room + n; to += CS_BLOCK, table += CS_BLOCK) {
        cs_limb f0 = 0, f1 = 0, f2 = 0, f3 = 0, mask;
        const cs_limb *entry = table;
        size_t countdown = index;
        __asm__ volatile(".p2align 2\n"
                         "1: .rept 2\n"
                         "ldm %[entry], {r0, r1, r2, r3}\n add %[entry], %[stride]\n"
                         "subs %[countdown], #1\n sbc %[mask], r0, r0\n"
                         "mls %[f0], r0, %[mask], %[f0]\n mls %[f1], r1, %[mask], %[f1]\n"
                         "mls %[f2], r2, %[mask], %[f2]\n mls %[f3], r3, %[mask], %[f3]\n"
                         ".endr\n cmp %[entry], %[end]\n bne 1b\n"
                         : [f0] "+&r"(f0), [f1] "+&r"(f1), [f2] "+&r"(f2), [f3] "+&r"(f3), [mask] "=&r"(mask),
                           [entry] "+&r"(entry), [countdown] "+&r"(countdown)
                         : [stride] "r"(stride), [end] "r"(table + table_limbs)
                         : "r0", "r1", "r2", "r3", "cc", "memory");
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

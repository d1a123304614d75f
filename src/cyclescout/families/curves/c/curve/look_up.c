/*
 * Reading an entry whose index is secret. Each pass over the table gathers as many words as the registers hold.
 * Compilers spill them on Arm, so there a pass is in assembly.
 */
#include "assembly/naked.h"
#include "curve/curve.h"

#if defined(CS_ASSEMBLY_FOR_THUMB) && !defined(CS_ASSEMBLY_FOR_UMAAL)
enum { PASS_WORDS = 4 };
#else
enum { PASS_WORDS = 8 };
#endif

/* `wanted` has the index in its top byte, and the count of entries in its second lowest. */
void csi_curve_gather(uint32_t *r, const uint32_t *entry, size_t entry_bytes, uint32_t wanted);

#ifdef CS_ASSEMBLY_FOR_THUMB
#define UNNAMED __attribute__((unused))

/* The index runs down, and borrows at the wanted entry alone. */
CS_ASSEMBLY void csi_curve_gather(UNNAMED uint32_t *r, UNNAMED const uint32_t *entry, UNNAMED size_t entry_bytes,
                                  UNNAMED uint32_t wanted)
{
#ifdef CS_ASSEMBLY_FOR_UMAAL
    CS_ASSEMBLY_BODY(csi_curve_gather, 40,
    "push.w {r0, r2, r4-r8, r10, r11, lr}; mov ip, r3; movs r4, #0\n"
    "movs r5, #0; movs r6, #0; movs r7, #0; mov r8, r4; mov r10, r4; mov r11, r4; mov lr, r4; .p2align 2\n"
    "1: subs ip, ip, #0x01000100; sbcs r0, r0\n"
    "ldr r2, [r1, #0]; ldr r3, [r1, #4]; mls r4, r2, r0, r4; mls r5, r3, r0, r5\n"
    "ldr r2, [r1, #8]; ldr r3, [r1, #12]; mls r6, r2, r0, r6; mls r7, r3, r0, r7\n"
    "ldr r2, [r1, #16]; ldr r3, [r1, #20]; mls r8, r2, r0, r8; mls r10, r3, r0, r10\n"
    "ldr r2, [r1, #24]; ldr r3, [r1, #28]; mls r11, r2, r0, r11; ldr r2, [sp, #4]; mls lr, r3, r0, lr\n"
    "add r1, r2; tst ip, #0xff00; bne 1b\n"
    "pop {r0, r2}; stm r0, {r4-r8, r10, r11, lr}; pop.w {r4-r8, r10, r11, pc}\n");
#else
    CS_ASSEMBLY_BODY(csi_curve_gather, 24,
    "push {r0, r4-r7, lr}; mov ip, r2; lsrs r0, r3, #24; uxth r3, r3; lsrs r3, r3, #8; muls r3, r2, r3\n"
    "adds r3, r3, r1; mov lr, r3; movs r4, #0; movs r5, #0; movs r6, #0; movs r7, #0\n"
    "1: subs r0, #1; sbcs r2, r2\n"
    "ldr r3, [r1, #0]; ands r3, r2; orrs r4, r3; ldr r3, [r1, #4]; ands r3, r2; orrs r5, r3\n"
    "ldr r3, [r1, #8]; ands r3, r2; orrs r6, r3; ldr r3, [r1, #12]; ands r3, r2; orrs r7, r3\n"
    "add r1, ip; cmp r1, lr; bne 1b\n"
    "pop {r0}; stm r0!, {r4-r7}; pop {r4-r7, pc}\n");
#endif
}
#else
CS_ROUTINE void csi_curve_gather(uint32_t *r, const uint32_t *entry, size_t entry_bytes, uint32_t wanted)
{
    uint32_t found[PASS_WORDS] = {0}, index = wanted >> 24;
    const size_t words = entry_bytes / 4, end = words * (wanted >> 8 & 0xff);
    CURVE_LOOP (size_t at = 0; at != end; at += words) {
        /* Only at zero does taking 1 set the top bit. A compiler that saw the index twice would find a comparison. */
        const uint32_t before = index;
        index = field_opaque(index - 1);
        const uint32_t mask = field_opaque((uint32_t)((int32_t)(index & ~before) >> 31));
        CURVE_UNROLLED (size_t i = 0; i < PASS_WORDS; i++)
            found[i] |= entry[at + i] & mask;
    }
    CURVE_UNROLLED (size_t i = 0; i < PASS_WORDS; i++)
        r[i] = found[i];
}
#endif

CS_ROUTINE void cs_curve_look_up(uint32_t *r, const uint32_t *table, size_t words, size_t count, uint32_t index)
{
    CS_TRACE((), (groups, reads));
    CS_COUNT(groups, (words + 7) / 8);
    CS_COUNT(reads, (words + 7) / 8 * count);
    const uint32_t wanted = index << 24 | (uint32_t)count << 8;
    CURVE_LOOP (size_t done = 0; done < ((words + 7) & ~(size_t)7); done += PASS_WORDS) {
        const size_t start = done + PASS_WORDS < words ? done : words - PASS_WORDS;
        csi_curve_gather(r + start, table + start, 4 * words, wanted);
    }
}

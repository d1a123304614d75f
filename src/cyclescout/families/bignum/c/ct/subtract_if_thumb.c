/* One chain of SBCS, whose borrow waits in r4 while the loop's comparison has the flags. */
#include "ct/ct.h"
#include "ct/thumb.h"

CS_ROUTINE void cs_subtract_if_thumb(cs_limb *r, const cs_limb *a, const cs_limb *m, size_t n, cs_limb flag)
{
    CS_TRACE((n), ());
#ifdef CS_THUMB_ASSEMBLY
    CS_REGISTER(cs_limb *, to, r0, r);
    CS_REGISTER(const cs_limb *, from, r1, a);
    CS_REGISTER(const cs_limb *, taken, r2, m);
    CS_REGISTER(cs_limb, mask, r3, 0 - flag);
    CS_REGISTER(const cs_limb *, end, r8, a + n);
    __asm__ volatile(CS_THUMB("movs r4, #0\n"
                              "1: rsbs r4, r4, #0\n"
                              ".rept 2\n"
                              "ldm r1!, {r4, r5}\n ldm r2!, {r6, r7}\n ands r6, r3\n ands r7, r3\n"
                              "sbcs r4, r6\n sbcs r5, r7\n stm r0!, {r4, r5}\n"
                              ".endr\n sbcs r4, r4\n cmp r1, r8\n bne 1b\n")
                     : "+r"(to), "+r"(from), "+r"(taken)
                     : "r"(mask), "r"(end)
                     : CS_THUMB_CLOBBERS);
#else
    cs_subtract_masked(r, a, m, n, flag);
#endif
}

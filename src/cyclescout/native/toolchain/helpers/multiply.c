#include "helper.h"

#ifndef HAS_MULTIPLY
HELPER uint32_t __mulsi3(uint32_t a, uint32_t b)
{
    uint32_t product = 0;
#pragma GCC unroll 32
    for (unsigned i = 0; i < 32; i++)
        product = opaque(product + (a << i & bit_mask(b, i)));
    return product;
}
#endif

#ifndef HAS_LONG_MULTIPLY
HELPER uint64_t NAMED(__muldi3, __aeabi_lmul)(uint64_t a, uint64_t b)
{
    uint32_t a0 = (uint16_t)a, a1 = (uint32_t)a >> 16;
#ifdef HAS_MULTIPLY
    uint32_t upper = opaque(high(a) * (uint32_t)b + high(b) * (uint32_t)a);
    uint32_t b0 = (uint16_t)b, b1 = (uint32_t)b >> 16;
    uint32_t p00 = a0 * b0, p01 = a0 * b1, p10 = a1 * b0, p11 = a1 * b1;
#else
    uint32_t p00 = 0, p01 = 0, p10 = 0, p11 = 0;
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        uint32_t b0 = bit_mask((uint32_t)b, i), b1 = bit_mask((uint32_t)b, i + 16);
        p00 = opaque(p00 + (a0 & b0));
        p01 = opaque(p01 + (a0 & b1));
        p10 = opaque(p10 + (a1 & b0));
        p11 = opaque(p11 + (a1 & b1));
        a0 = opaque(a0 << 1);
        a1 = opaque(a1 << 1);
    }
    /* The one exception to constant time: a product of two limbs, which is the usual call, never comes here. */
    uint32_t upper = 0;
    if (high(a) | high(b)) {
        for (unsigned i = 0; i < 32; i++)
            upper += ((uint32_t)b << i & bit_mask(high(a), i)) + ((uint32_t)a << i & bit_mask(high(b), i));
    }
#endif
    /* A product of two halves has room for two more halves, so nothing carries. */
    p10 += p00 >> 16;
    p01 += (uint16_t)p10;
    return joined(upper + p11 + (p10 >> 16) + (p01 >> 16), p01 << 16 | (uint16_t)p00);
}
#endif

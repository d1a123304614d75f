/* Shifts of 64 bits by 0 to 63. What crosses between the words moves in two steps, since a shift by 32 is undefined. */
#include "helper.h"

INLINE uint32_t chosen(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return if_clear ^ (mask & (if_set ^ if_clear));
}

INLINE uint64_t shift_right(uint64_t x, unsigned bits)
{
    uint32_t far = bit_mask(bits, 5), near = bits & 31, upper = high(x) >> near;
    uint32_t lower = (uint32_t)x >> near | opaque(high(x) << 1) << (31 - near);
    return joined(upper & ~far, chosen(far, upper, lower));
}

HELPER uint64_t NAMED(__ashldi3, __aeabi_llsl)(uint64_t x, unsigned bits)
{
    uint32_t far = bit_mask(bits, 5), near = bits & 31, lower = (uint32_t)x << near;
    uint32_t upper = high(x) << near | opaque((uint32_t)x >> 1) >> (31 - near);
    return joined(chosen(far, lower, upper), lower & ~far);
}

HELPER uint64_t NAMED(__lshrdi3, __aeabi_llsr)(uint64_t x, unsigned bits)
{
    return shift_right(x, bits);
}

HELPER uint64_t NAMED(__ashrdi3, __aeabi_lasr)(uint64_t x, unsigned bits)
{
    uint32_t sign = bit_mask(high(x), 31);
    return shift_right(x ^ joined(sign, sign), bits) ^ joined(sign, sign);
}

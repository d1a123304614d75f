#include "helper.h"

/* Long division, one step for each bit of the quotient. Dividing by zero gives zero. */
#define DEFINE_DIVISION(name, type)                                                                                    \
    INLINE type name(type dividend, type divisor, type *remainder)                                                     \
    {                                                                                                                  \
        type bit = divisor != 0, quotient = 0;                                                                         \
        for (; bit && divisor <= dividend >> 1; bit <<= 1)                                                             \
            divisor <<= 1;                                                                                             \
        for (; bit; bit >>= 1, divisor >>= 1) {                                                                        \
            if (dividend >= divisor) {                                                                                 \
                dividend -= divisor;                                                                                   \
                quotient |= bit;                                                                                       \
            }                                                                                                          \
        }                                                                                                              \
        *remainder = dividend;                                                                                         \
        return quotient;                                                                                               \
    }

DEFINE_DIVISION(divide_64, uint64_t)

#ifdef __arm__
/* The ABI wants the remainder in r2 and r3, which C cannot say. */
HELPER uint64_t __udivmoddi4(uint64_t a, uint64_t b, uint64_t *remainder)
{
    return divide_64(a, b, remainder);
}

HELPER __attribute__((naked, NO_PROTECTOR)) void __aeabi_uldivmod(void)
{
    __asm__("push {r4, lr}; sub sp, #16; add r4, sp, #8; str r4, [sp]; bl __udivmoddi4;"
            "ldr r2, [sp, #8]; ldr r3, [sp, #12]; add sp, #16; pop {r4, pc}");
}
#else
HELPER uint64_t __udivdi3(uint64_t a, uint64_t b)
{
    return divide_64(a, b, &a);
}

HELPER uint64_t __umoddi3(uint64_t a, uint64_t b)
{
    divide_64(a, b, &a);
    return a;
}
#endif

#ifndef HAS_DIVIDE
DEFINE_DIVISION(divide_32, uint32_t)

/* These two give the remainder in the high word and the quotient in the low. */
INLINE uint64_t divide_unsigned(uint32_t a, uint32_t b)
{
    uint32_t remainder, quotient = divide_32(a, b, &remainder);
    return joined(remainder, quotient);
}

INLINE uint64_t divide_signed(int32_t a, int32_t b)
{
    uint32_t a_sign = bit_mask((uint32_t)a, 31), b_sign = bit_mask((uint32_t)b, 31), sign = a_sign ^ b_sign;
    uint64_t both = divide_unsigned(((uint32_t)a ^ a_sign) - a_sign, ((uint32_t)b ^ b_sign) - b_sign);
    return joined((high(both) ^ a_sign) - a_sign, ((uint32_t)both ^ sign) - sign);
}

HELPER uint32_t NAMED(__udivsi3, __aeabi_uidiv)(uint32_t a, uint32_t b) { return (uint32_t)divide_unsigned(a, b); }
HELPER int32_t NAMED(__divsi3, __aeabi_idiv)(int32_t a, int32_t b) { return (int32_t)divide_signed(a, b); }

#ifdef __arm__
HELPER uint64_t __aeabi_uidivmod(uint32_t a, uint32_t b) { return divide_unsigned(a, b); }
HELPER uint64_t __aeabi_idivmod(int32_t a, int32_t b) { return divide_signed(a, b); }
#else
HELPER uint32_t __umodsi3(uint32_t a, uint32_t b) { return high(divide_unsigned(a, b)); }
HELPER int32_t __modsi3(int32_t a, int32_t b) { return (int32_t)high(divide_signed(a, b)); }
#endif
#endif

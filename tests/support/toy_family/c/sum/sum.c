#include "sum/sum.h"

#define ADD(name, pragma)                                                                                              \
    CS_ROUTINE uint32_t name(uint8_t *r, const uint8_t *a, const uint8_t *b, uint32_t carry)                           \
    {                                                                                                                  \
        CS_TRACE((), ());                                                                                              \
        _Pragma(pragma) for (size_t i = 0; i < 16; i++, carry >>= 8)                                                   \
            r[i] = (uint8_t)(carry += (uint32_t)a[i] + b[i]);                                                          \
        return carry;                                                                                                  \
    }

ADD(cs_add_rolled, "GCC unroll 1")
ADD(cs_add_unrolled, "GCC unroll 16")

CS_ROUTINE void cs_sum_narrow(const cs_summing *program, uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    CS_TRACE((), ());
    program->add(r, a, b, 0);
}

CS_ROUTINE void cs_sum_wide(const cs_summing *program, uint8_t *r, const uint8_t *a, const uint8_t *b)
{
    CS_TRACE((), ());
    uint32_t carry = 0;
    for (size_t at = 0; at < 64; at += 16)
        carry = program->add(r + at, a + at, b + at, carry);
}

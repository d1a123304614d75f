/* Multipliers and dividers that end early. */
#include "timing.h"

static uint32_t bit_length(uint32_t x)
{
    return x ? 32 - (uint32_t)__builtin_clz(x) : 0;
}

static uint32_t magnitude(const probe *instruction, uint32_t x)
{
    return (instruction->checks & SIGNED) && x >> 31 ? 0 - x : x;
}

uint32_t operand_cycles(const probe *instruction, uint32_t a, uint32_t b)
{
    a = magnitude(instruction, a);
    b = magnitude(instruction, b);
    uint32_t span = (uint32_t)instruction->cycles - instruction->fastest;
    if (instruction->checks & MULTIPLIES) {
        uint32_t long_operands = (uint32_t)(a >> 16 != 0) + (b >> 16 != 0);
        return instruction->fastest + (span * long_operands + 1) / 2;
    }
    uint32_t quotient_bits = b && a >= b ? bit_length(a) - bit_length(b) + 1 : 0;
    return instruction->fastest + (span * quotient_bits + 31) / 32;
}

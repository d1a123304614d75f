/* Multipliers and dividers that end early. */
#include <stdbool.h>

#include "probe.h"

static uint32_t bit_length(uint64_t x)
{
    return x ? 64 - (uint32_t)__builtin_clzll(x) : 0;
}

static uint64_t magnitude(const probe *instruction, uint32_t width, uint64_t x)
{
    bool is_negative = (instruction->checks & SIGNED) && (x >> (width - 1) & 1);
    return (is_negative ? 0 - x : x) & UINT64_MAX >> (64 - width);
}

uint32_t operand_cycles(const probe *instruction, uint64_t a, uint64_t b)
{
    uint32_t width = instruction->checks & WIDE ? 64 : 32;
    a = magnitude(instruction, width, a);
    b = magnitude(instruction, width, b);
    uint32_t span = (uint32_t)instruction->cycles - instruction->fastest;
    if (instruction->checks & MULTIPLIES) {
        uint32_t long_operands = (uint32_t)(a >> 16 != 0) + (b >> 16 != 0);
        return instruction->fastest + (span * long_operands + 1) / 2;
    }
    uint32_t quotient_bits = b && a >= b ? bit_length(a) - bit_length(b) + 1 : 0;
    return instruction->fastest + (span * quotient_bits + width - 1) / width;
}

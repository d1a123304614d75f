#include "bit_operations.h"

enum { OP = 0x33, OP_IMMEDIATE = 0x13 };

#define CODE(upper, funct3) ((upper) << 3 | (funct3))
#define GIVES(value) return *result = (uint32_t)(value), true

/* Exchanges the bits of `mask` with those `distance` above them. */
static uint32_t swapped(uint32_t x, uint32_t mask, unsigned distance)
{
    uint32_t differing = (x ^ x >> distance) & mask;
    return x ^ differing ^ differing << distance;
}

static bool with_one_operand(uint32_t code, uint32_t a, uint32_t *result)
{
    switch (code) {
    case CODE(0x600, 1): GIVES(a ? __builtin_clz(a) : 32);
    case CODE(0x601, 1): GIVES(a ? __builtin_ctz(a) : 32);
    case CODE(0x602, 1): GIVES(__builtin_popcount(a));
    case CODE(0x604, 1): GIVES((int8_t)a);
    case CODE(0x605, 1): GIVES((int16_t)a);
    case CODE(0x698, 5): GIVES(__builtin_bswap32(a));
    case CODE(0x287, 5): /* orc.b */
        GIVES((((((a & 0x7F7F7F7F) + 0x7F7F7F7F) | a) & 0x80808080) >> 7) * 0xFF);
    case CODE(0x687, 5): /* brev8 */
        GIVES(swapped(swapped(swapped(a, 0x55555555, 1), 0x33333333, 2), 0x0F0F0F0F, 4));
    case CODE(0x08F, 1): /* zip */
        GIVES(swapped(swapped(swapped(swapped(a, 0x0000FF00, 8), 0x00F000F0, 4), 0x0C0C0C0C, 2), 0x22222222, 1));
    case CODE(0x08F, 5): /* unzip */
        GIVES(swapped(swapped(swapped(swapped(a, 0x22222222, 1), 0x0C0C0C0C, 2), 0x00F000F0, 4), 0x0000FF00, 8));
    default: return false;
    }
}

static bool with_two_operands(uint32_t code, uint32_t a, uint32_t b, uint32_t *result)
{
    unsigned place = b & 31;
    switch (code) {
    case CODE(0x04, 4): GIVES((a & 0xFFFF) | b << 16);
    case CODE(0x04, 7): GIVES((a & 0xFF) | (b & 0xFF) << 8);
    case CODE(0x05, 4): GIVES((int32_t)a < (int32_t)b ? a : b);
    case CODE(0x05, 5): GIVES(a < b ? a : b);
    case CODE(0x05, 6): GIVES((int32_t)a > (int32_t)b ? a : b);
    case CODE(0x05, 7): GIVES(a > b ? a : b);
    case CODE(0x10, 2): GIVES((a << 1) + b);
    case CODE(0x10, 4): GIVES((a << 2) + b);
    case CODE(0x10, 6): GIVES((a << 3) + b);
    case CODE(0x20, 4): GIVES(a ^ ~b);
    case CODE(0x20, 6): GIVES(a | ~b);
    case CODE(0x20, 7): GIVES(a & ~b);
    case CODE(0x14, 1): GIVES(a | 1u << place);
    case CODE(0x24, 1): GIVES(a & ~(1u << place));
    case CODE(0x34, 1): GIVES(a ^ 1u << place);
    case CODE(0x24, 5): GIVES(a >> place & 1);
    case CODE(0x30, 1): GIVES(a << place | a >> (-place & 31));
    case CODE(0x30, 5): GIVES(a >> place | a << (-place & 31));
    default: return false;
    }
}

bool operate_on_bits(uint32_t word, uint32_t a, uint32_t b, uint32_t *result)
{
    uint32_t opcode = word & 0x7F, funct3 = word >> 12 & 7;
    if (opcode == OP_IMMEDIATE)
        return with_one_operand(CODE(word >> 20, funct3), a, result) ||
               with_two_operands(CODE(word >> 25, funct3), a, word >> 20, result);
    return opcode == OP && with_two_operands(CODE(word >> 25, funct3), a, b, result);
}

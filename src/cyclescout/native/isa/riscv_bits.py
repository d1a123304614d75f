"""RV32's bit-manipulation extensions Zba, Zbb, Zbs and Zbkb, which Capstone does not know."""

_OP, _OP_IMMEDIATE = 0x33, 0x13
# By funct7 and funct3.
_WITH_TWO_REGISTERS = {
    0x04: {4: "pack", 7: "packh"},
    0x05: {4: "min", 5: "minu", 6: "max", 7: "maxu"},
    0x10: {2: "sh1add", 4: "sh2add", 6: "sh3add"},
    0x14: {1: "bset"},
    0x20: {4: "xnor", 6: "orn", 7: "andn"},
    0x24: {1: "bclr", 5: "bext"},
    0x30: {1: "rol", 5: "ror"},
    0x34: {1: "binv"},
}
_WITH_A_CONSTANT = {0x14: {1: "bseti"}, 0x24: {1: "bclri", 5: "bexti"}, 0x30: {5: "rori"}, 0x34: {1: "binvi"}}
# By funct3 and the whole immediate.
_WITH_ONE_OPERAND = {
    1: {0x08F: "zip", 0x600: "clz", 0x601: "ctz", 0x602: "cpop", 0x604: "sext.b", 0x605: "sext.h"},
    5: {0x08F: "unzip", 0x287: "orc.b", 0x687: "brev8", 0x698: "rev8"},
}


def bit_operation_in(word: int) -> tuple[str, int] | None:
    """Its mnemonic, and how many registers it reads."""
    opcode, funct3, funct7 = word & 0x7F, word >> 12 & 7, word >> 25
    if opcode == _OP and (name := _WITH_TWO_REGISTERS.get(funct7, {}).get(funct3)):
        return name, 2
    name = _WITH_A_CONSTANT.get(funct7, {}).get(funct3) or _WITH_ONE_OPERAND.get(funct3, {}).get(word >> 20)
    return (name, 1) if opcode == _OP_IMMEDIATE and name else None

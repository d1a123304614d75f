"""RISC-V."""

import capstone
from unicorn import riscv_const, unicorn_const

from cyclescout.native.isa.model import Emulation, Instruction, InstructionSet

_MNEMONICS_BY_CLASS = {
    "alu": "add addi sub lui auipc and andi or ori xor xori slt slti sltu sltiu",
    "shift": "sll slli srl srli sra srai",
    "load": "lb lbu lh lhu lw",
    "store": "sb sh sw",
    "mul": "mul",
    "mulh": "mulh mulhsu mulhu",
    "div": "div divu rem remu",
    "branch": "beq bne blt bltu bge bgeu",
    "jal": "jal",
    "jalr": "jalr",
}
_CLASS_BY_MNEMONIC = {name: kind for kind, names in _MNEMONICS_BY_CLASS.items() for name in names.split()}

# Where the register numbers stand in an instruction word, and which of them each major opcode reads and writes.
# Capstone names the instruction, but leaves out the operands that an alias such as `ret` implies.
_RD, _RS1, _RS2 = 7, 15, 20
_OPERANDS_BY_OPCODE: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {
    0x03: ((_RS1,), (_RD,)),  # LOAD
    0x13: ((_RS1,), (_RD,)),  # OP-IMM
    0x17: ((), (_RD,)),  # AUIPC
    0x23: ((_RS1, _RS2), ()),  # STORE
    0x33: ((_RS1, _RS2), (_RD,)),  # OP
    0x37: ((), (_RD,)),  # LUI
    0x63: ((_RS1, _RS2), ()),  # BRANCH
    0x67: ((_RS1,), (_RD,)),  # JALR
    0x6F: ((), (_RD,)),  # JAL
}


def _registers(word: int, positions: tuple[int, ...]) -> int:
    # x0 is never waited for.
    return sum({1 << (word >> position & 31) for position in positions}) & ~1


def _decode(code: bytes, address: int) -> list[Instruction]:
    disassembler = capstone.Cs(capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV32)
    decoded = []
    for found in disassembler.disasm(code, address):
        word = int.from_bytes(found.bytes, "little")
        mnemonic = found.insn_name()
        reads, writes = _OPERANDS_BY_OPCODE.get(word & 0x7F, ((), ()))
        kind = _CLASS_BY_MNEMONIC.get(mnemonic)
        decoded.append(
            Instruction(found.address, found.size, mnemonic, kind, _registers(word, reads), _registers(word, writes))
        )
    return decoded


RV32IM = InstructionSet(
    clang_triple="riscv32-unknown-elf",
    compiler_flags=("-march=rv32im", "-mabi=ilp32"),
    word_bytes=4,
    classes=tuple(_MNEMONICS_BY_CLASS),
    emulation=Emulation(
        architecture=unicorn_const.UC_ARCH_RISCV,
        mode=unicorn_const.UC_MODE_RISCV32,
        stack_pointer=riscv_const.UC_RISCV_REG_SP,
        return_address=riscv_const.UC_RISCV_REG_RA,
        arguments=tuple(range(riscv_const.UC_RISCV_REG_A0, riscv_const.UC_RISCV_REG_A7 + 1)),
    ),
    decode=_decode,
)

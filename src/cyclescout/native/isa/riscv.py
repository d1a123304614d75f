"""RV32I, with and without the M and C extensions."""

import re
from collections.abc import Callable
from functools import partial

import capstone
from unicorn import riscv_const, unicorn_const

from cyclescout.native.isa.model import Access, Emulation, Instruction, InstructionSet, class_by_mnemonic, register_mask

_MNEMONICS_BY_CLASS = {
    "alu": "add addi sub lui auipc and andi or ori xor xori slt slti sltu sltiu "
    "c.add c.addi c.addi4spn c.addi16sp c.sub c.li c.lui c.mv c.and c.andi c.or c.xor c.nop",
    "shift": "sll slli srl srli sra srai c.slli c.srli c.srai",
    "load": "lb lbu lh lhu lw c.lw c.lwsp",
    "store": "sb sh sw c.sw c.swsp",
    "mul": "mul",
    "mulh": "mulh mulhsu mulhu",
    "div": "div divu rem remu",
    "branch": "beq bne blt bltu bge bgeu c.beqz c.bnez",
    "jal": "jal c.j c.jal",
    "jalr": "jalr c.jr c.jalr",
}
_CLASS_BY_MNEMONIC = class_by_mnemonic(_MNEMONICS_BY_CLASS)
_M_CLASSES = ("mul", "mulh", "div")
_SIGNED = ("mulh", "div", "rem")
_RA, _SP, _GP, _A0 = 1, 2, 3, 10
# The opcode OP, a funct3 of 4 to 7 and a funct7 of 1. A look-ahead finds matches that overlap.
_DIVISION = re.compile(rb"(?=[\x33\xb3][\x40-\x7f\xc0-\xff].[\x02\x03])", re.DOTALL)

Field = Callable[[int], int]


def _bits(high: int, low: int, plus: int = 0) -> Field:
    return lambda word: (word >> low & (1 << high - low + 1) - 1) + plus


def _always(register: int) -> Field:
    return lambda word: register


# Capstone names the instruction, but leaves out the operands that an alias such as `ret` implies. So the registers
# that each reads and writes come from its word. A base address is the first that it reads.
_RD, _RS1, _RS2 = _bits(11, 7), _bits(19, 15), _bits(24, 20)
_C_RS2, _C_HIGH, _C_LOW = _bits(6, 2), _bits(9, 7, plus=8), _bits(4, 2, plus=8)
_FIELDS_BY_MNEMONICS: dict[str, tuple[tuple[Field, ...], tuple[Field, ...]]] = {
    "lb lbu lh lhu lw addi andi ori xori slti sltiu slli srli srai jalr": ((_RS1,), (_RD,)),
    "add sub and or xor slt sltu sll srl sra mul mulh mulhsu mulhu div divu rem remu": ((_RS1, _RS2), (_RD,)),
    "sb sh sw beq bne blt bltu bge bgeu": ((_RS1, _RS2), ()),
    "lui auipc jal c.li c.lui": ((), (_RD,)),
    "c.addi c.addi16sp c.slli": ((_RD,), (_RD,)),
    "c.addi4spn": ((_always(_SP),), (_C_LOW,)),
    "c.add": ((_RD, _C_RS2), (_RD,)),
    "c.mv": ((_C_RS2,), (_RD,)),
    "c.sub c.and c.or c.xor": ((_C_HIGH, _C_LOW), (_C_HIGH,)),
    "c.andi c.srli c.srai": ((_C_HIGH,), (_C_HIGH,)),
    "c.lw": ((_C_HIGH,), (_C_LOW,)),
    "c.sw": ((_C_HIGH, _C_LOW), ()),
    "c.lwsp": ((_always(_SP),), (_RD,)),
    "c.swsp": ((_always(_SP), _C_RS2), ()),
    "c.beqz c.bnez": ((_C_HIGH,), ()),
    "c.jal": ((), (_always(_RA),)),
    "c.jr": ((_RD,), ()),
    "c.jalr": ((_RD,), (_always(_RA),)),
}
_FIELDS = {name: fields for names, fields in _FIELDS_BY_MNEMONICS.items() for name in names.split()}


def _offset(mnemonic: str, word: int) -> int:
    """Of a load or a store."""
    if mnemonic in ("c.lw", "c.sw"):
        return (word >> 7 & 0x38) | (word >> 4 & 0x04) | (word << 1 & 0x40)
    if mnemonic == "c.lwsp":
        return (word >> 7 & 0x20) | (word >> 2 & 0x1C) | (word << 4 & 0xC0)
    if mnemonic == "c.swsp":
        return (word >> 7 & 0x3C) | (word >> 1 & 0xC0)
    field = word >> 20 if mnemonic.startswith("l") else (word >> 20 & ~31) | _RD(word)
    return (field ^ 0x800) - 0x800


def _decode(mode: int, code: bytes, address: int) -> list[Instruction]:
    decoded = []
    for found in capstone.Cs(capstone.CS_ARCH_RISCV, mode).disasm(code, address):
        word, mnemonic = int.from_bytes(found.bytes, "little"), found.insn_name()
        kind = _CLASS_BY_MNEMONIC.get(mnemonic)
        reads, writes = ([field(word) for field in fields] for fields in _FIELDS.get(mnemonic, ((), ())))
        decoded.append(
            Instruction(
                found.address,
                found.size,
                mnemonic,
                kind,
                # x0 is never waited for.
                reads=register_mask(reads) & ~1,
                writes=register_mask(writes) & ~1,
                access=Access(kind == "store", reads[0], _offset(mnemonic, word))
                if kind in ("load", "store")
                else None,
                operands=(reads[0], reads[1]) if kind in _M_CLASSES else None,
                is_signed=mnemonic in _SIGNED,
                is_call=kind in ("jal", "jalr") and any(writes),
            )
        )
    return decoded


_EMULATION = Emulation(
    architecture=unicorn_const.UC_ARCH_RISCV,
    mode=unicorn_const.UC_MODE_RISCV32,
    cpu_model=None,
    registers=tuple(range(riscv_const.UC_RISCV_REG_X0, riscv_const.UC_RISCV_REG_X31 + 1)),
    stack_pointer=_SP,
    return_address=_RA,
    arguments=tuple(range(_A0, _A0 + 8)),
    global_pointer=_GP,
)
_CAPABILITIES_BY_EXTENSION = {"m": ("multiply", "long-multiply", "divide"), "c": ("compressed",)}


def _rv32(extensions: str) -> InstructionSet:
    name = f"rv32i{extensions}"
    return InstructionSet(
        name=name,
        family="riscv",
        clang_triple="riscv32-unknown-elf",
        compiler_flags=(f"-march={name}", "-mabi=ilp32"),
        word_bytes=4,
        capabilities=frozenset(("riscv", *(each for key in extensions for each in _CAPABILITIES_BY_EXTENSION[key]))),
        classes=tuple(kind for kind in _MNEMONICS_BY_CLASS if "m" in extensions or kind not in _M_CLASSES),
        family_classes=tuple(_MNEMONICS_BY_CLASS),
        emulation=_EMULATION,
        decode=partial(_decode, capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC * ("c" in extensions)),
        variable_pattern=_DIVISION,
    )


SETS = tuple(map(_rv32, ("", "c", "m", "mc")))

"""RV32I, with and without M, A, C and bit manipulation; RV64IM; and the custom instructions on either."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import capstone
from unicorn import riscv_const, unicorn_const

from cyclescout.native.isa.disassembler import disassembler_for
from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS, CUSTOM_OPCODES, REGISTER_SHIFTS, CustomInstruction
from cyclescout.native.isa.model import (
    Access,
    CounterUse,
    Emulation,
    Instruction,
    InstructionSet,
    class_by_mnemonic,
    register_mask,
)
from cyclescout.native.isa.riscv_bits import bit_operation_in

_MNEMONICS_BY_CLASS = {
    "alu": "add addi sub lui auipc and andi or ori xor xori slt slti sltu sltiu addw addiw subw "
    "c.add c.addi c.addi4spn c.addi16sp c.sub c.li c.lui c.mv c.and c.andi c.or c.xor c.nop",
    "shift": "sll slli srl srli sra srai sllw slliw srlw srliw sraw sraiw c.slli c.srli c.srai",
    "load": "lb lbu lh lhu lw lwu ld c.lw c.lwsp",
    "store": "sb sh sw sd c.sw c.swsp",
    "mul": "mul",
    "mulh": "mulh mulhsu mulhu",
    "mulw": "mulw",
    "div": "div divu rem remu divw divuw remw remuw",
    "branch": "beq bne blt bltu bge bgeu c.beqz c.bnez",
    "jal": "jal c.j c.jal",
    "jalr": "jalr c.jr c.jalr",
    "status": "csrrw csrrs csrrc csrrwi csrrsi csrrci",
    "barrier": "fence fence.i fence.tso",
    "atomic": "lr.w sc.w amoswap.w amoadd.w amoand.w amoor.w amoxor.w amomin.w amomax.w amominu.w amomaxu.w",
}
_CLASSES = (*_MNEMONICS_BY_CLASS, "bit_field")
_CLASS_BY_MNEMONIC = class_by_mnemonic(_MNEMONICS_BY_CLASS)
_M_CLASSES = ("mul", "mulh", "mulw", "div")
_SIGNED = ("mulh", "div", "rem", "divw", "remw")
_BYTES_BY_LETTER = {"b": 1, "h": 2, "w": 4, "d": 8}
# mstatus, mie, mtvec, mscratch, mepc, mcause, mip and mhartid, which Unicorn keeps.
_PLAIN_CSRS = (0x300, 0x304, 0x305, 0x340, 0x341, 0x342, 0x344, 0xF14)
# mcycle and cycle with their upper halves, and Espressif's counter in machine and user mode.
_SHIFT_BY_COUNTER = {0xB00: 0, 0xC00: 0, 0xB80: 32, 0xC80: 32, 0x7E2: 0, 0x802: 0}
# mcounteren, mcountinhibit, and Espressif's. The counter always runs.
_COUNTER_SWITCHES = (0x306, 0x320, 0x7E0, 0x7E1, 0x800, 0x801)
_SYSTEM_OPCODE = 0x73
_RA, _SP, _GP, _A0 = 1, 2, 3, 10
# The opcode OP or OP-32, a funct3 of 4 to 7 and a funct7 of 1. A look-ahead finds matches that overlap.
_DIVISION = re.compile(rb"(?=[\x33\xb3\x3b\xbb][\x40-\x7f\xc0-\xff].[\x02\x03])", re.DOTALL)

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
    "lwu ld addiw slliw srliw sraiw": ((_RS1,), (_RD,)),
    "addw subw sllw srlw sraw mulw divw divuw remw remuw": ((_RS1, _RS2), (_RD,)),
    "sb sh sw sd beq bne blt bltu bge bgeu": ((_RS1, _RS2), ()),
    "csrrw csrrs csrrc lr.w": ((_RS1,), (_RD,)),
    _MNEMONICS_BY_CLASS["atomic"].removeprefix("lr.w"): ((_RS1, _RS2), (_RD,)),
    "lui auipc jal c.li c.lui csrrwi csrrsi csrrci": ((), (_RD,)),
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


def counter_in(word: int) -> CounterUse | None:
    """Setting or clearing single bits of the count is not understood."""
    operation, has_constant, number, source = word >> 12 & 3, word >> 14 & 1, word >> 20, _RS1(word)
    if word & 0x7F != _SYSTEM_OPCODE or not operation:
        return None
    if number in _COUNTER_SWITCHES:
        return CounterUse()
    is_written = operation == 1
    if number not in _SHIFT_BY_COUNTER or (source and not is_written):
        return None
    operands = (0, source) if has_constant else (source, 0)
    return CounterUse(_RD(word), _SHIFT_BY_COUNTER[number], is_written, *operands)


def _standard(found: capstone.CsInsn, word_bytes: int) -> Instruction:
    word, mnemonic = int.from_bytes(found.bytes, "little"), re.sub(r"\.(aq|rl).*", "", found.insn_name())
    kind = _CLASS_BY_MNEMONIC.get(mnemonic)
    reads, writes = ([field(word) for field in fields] for fields in _FIELDS.get(mnemonic, ((), ())))
    access, counter = None, counter_in(word)
    if kind in ("load", "store"):
        size_bytes, moved = _BYTES_BY_LETTER[mnemonic.removeprefix("c.")[1]], (*reads[1:], *writes)
        access = Access(kind == "store", reads[0], _offset(mnemonic, word), size_bytes=size_bytes, registers=moved)
    elif kind == "atomic":
        access = Access(mnemonic != "lr.w", reads[0], registers=tuple(writes))
    elif kind == "status" and not counter and word >> 20 not in _PLAIN_CSRS:
        kind, mnemonic = None, f"{mnemonic} {word >> 20:#x}"
    return Instruction(
        found.address,
        found.size,
        mnemonic,
        kind,
        # x0 is never waited for.
        reads=register_mask(reads) & ~1,
        writes=register_mask(writes) & ~1,
        access=access,
        operands=(reads[0], reads[1]) if kind in _M_CLASSES else None,
        is_signed=mnemonic in _SIGNED,
        is_call=kind in ("jal", "jalr") and any(writes),
        is_wide=word_bytes == 8 and kind in _M_CLASSES and not mnemonic.endswith("w"),
        goes_back=kind == "branch" and bool(word >> (31 if found.size == 4 else 12) & 1),
        counter=counter,
    )


def custom_in(word: int) -> CustomInstruction | None:
    """Whether or not a core of this width could have it."""
    if word & 0x7F not in CUSTOM_OPCODES:
        return None
    return next((custom for custom in CUSTOM_INSTRUCTIONS if word & custom.mask == custom.pattern), None)


def _custom(custom: CustomInstruction, word: int, address: int) -> Instruction:
    reads, writes = ([word >> REGISTER_SHIFTS[name] & 31 for name in names] for names in (custom.reads, custom.writes))
    index = _RS2(word) if "rs2" in custom.reads else None
    access = Access(False, _RS1(word), index=index, size_bytes=custom.width_bits // 8, is_computed=True)
    return Instruction(
        address,
        4,
        custom.name,
        custom.timing_class,
        reads=register_mask(reads) & ~1,
        writes=register_mask(writes) & ~1,
        access=access if custom.loads else None,
        custom=custom,
        constant=custom.constant_in(word),
    )


def _on_bits(mnemonic: str, source_count: int, word: int, address: int) -> Instruction:
    reads = register_mask((_RS1(word), _RS2(word))[:source_count])
    return Instruction(address, 4, mnemonic, "bit_field", reads & ~1, register_mask((_RD(word),)) & ~1)


def _decode(mode: int, word_bytes: int, code: bytes, address: int) -> list[Instruction]:
    disassembler = disassembler_for(capstone.CS_ARCH_RISCV, mode)
    decoded: list[Instruction] = []
    offset = 0
    while offset < len(code):
        word = int.from_bytes(code[offset : offset + 4], "little")
        if offset + 4 <= len(code) and (custom := custom_in(word)):
            decoded.append(_custom(custom, word, address + offset))
        elif offset + 4 <= len(code) and (operation := bit_operation_in(word)):
            decoded.append(_on_bits(*operation, word, address + offset))
        # Capstone stops at the next instruction of either kind.
        elif standard := [
            _standard(decoded, word_bytes) for decoded in disassembler.disasm(code[offset:], address + offset)
        ]:
            decoded += standard
        else:
            break
        offset = decoded[-1].address + decoded[-1].size_bytes - address
    return decoded


def _size_at(code: bytes, offset: int) -> int:
    return 4 if code[offset] & 3 == 3 else 2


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
_CAPABILITIES_BY_EXTENSION = {
    "m": ("multiply", "long-multiply", "divide"),
    "a": ("atomic",),
    "c": ("compressed",),
    "b": ("bit-manipulation",),
}


def _set(bits: int, letters: str) -> InstructionSet:
    name, is_64 = f"rv{bits}i{letters}", bits == 64
    offered = {"riscv"}.union(*(_CAPABILITIES_BY_EXTENSION[letter] for letter in letters), [f"{bits}-bit"])
    lacked = {*(() if "m" in letters else _M_CLASSES), *(() if "a" in letters else ["atomic"])}
    lacked |= {*(() if is_64 else ["mulw"]), *(() if "b" in letters else ["bit_field"])}
    mode = capstone.CS_MODE_RISCV64 if is_64 else capstone.CS_MODE_RISCV32
    mode |= capstone.CS_MODE_RISCVC if "c" in letters else 0
    return InstructionSet(
        name=name.replace("b", "b_zbkb"),
        family="riscv",
        clang_triple=f"riscv{bits}-unknown-elf",
        compiler_flags=(f"-march={name.replace('b', '_zba_zbb_zbkb_zbs')}", "-mabi=lp64" if is_64 else "-mabi=ilp32"),
        word_bytes=bits // 8,
        capabilities=frozenset(offered),
        classes=tuple(kind for kind in _CLASSES if kind not in lacked),
        family_classes=(*_CLASSES, *dict.fromkeys(custom.timing_class for custom in CUSTOM_INSTRUCTIONS)),
        emulation=replace(_EMULATION, mode=unicorn_const.UC_MODE_RISCV64) if is_64 else _EMULATION,
        decode=partial(_decode, mode, bits // 8),
        variable_pattern=_DIVISION,
        size_at=_size_at,
    )


SETS = (*(_set(32, letters) for letters in ("", "c", "m", "mc", "mac", "macb")), _set(64, "m"))

"""Runs RISC-V's common bit operations at full speed. Unicorn does not know them, and a trap for one is slow.

In Unicorn's copy of the code, each becomes a jump into a detour: a copy of its run of straight code, with base
instructions in its place. The hooks turn a detour's addresses back, so the timing model sees only the true code.
"""

import ctypes
import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from cyclescout.native.isa.riscv_bits import bit_operation_in
from cyclescout.native.toolchain.image import Image, Section

SPILL_PAGE = 0xFFFF_F000
"""Two words at its end keep the registers that a stand-in borrows. An offset from x0 reaches them."""
_PAGE_BYTES = 4096
_JUMP_REACH_BYTES = 1 << 20
_LOAD, _IMMEDIATE, _STORE, _REGISTER, _LUI, _JAL = 0x03, 0x13, 0x23, 0x33, 0x37, 0x6F
_ADD, _SHIFT_LEFT, _XOR, _SHIFT_RIGHT, _OR, _AND = 0, 1, 4, 5, 6, 7
_SUBTRACTS = 0x20


@dataclass(frozen=True)
class Detours:
    section: Section
    origins: "ctypes.Array[ctypes.c_uint32]"
    """For each halfword, the address that it stands for. Within a stand-in, that is the last byte of its original."""
    jumps: dict[int, bytes]
    """By the address of the instruction that each replaces."""


def instructions_of(image: Image, section: Section) -> Iterator[tuple[int, int, int]]:
    """The address, bytes and bits of each one in its functions. Compilers put no data into those."""
    for function in image.definitions:
        if function.is_function and section.address <= function.address < section.end:
            code, offset = image.read(function.address, function.size_bytes), 0
            while offset < len(code) and offset + (size_bytes := 4 if code[offset] & 3 == 3 else 2) <= len(code):
                yield (
                    function.address + offset,
                    size_bytes,
                    int.from_bytes(code[offset : offset + size_bytes], "little"),
                )
                offset += size_bytes


def detours_of(image: Image) -> Detours | None:
    """For the largest section of code, if there is room within a jump of it. What gets no detour still traps."""
    section = max((section for section in image.sections if section.is_code), key=lambda found: len(found.content))
    runs = list(_runs(image, section))
    if not runs or any(other.end > SPILL_PAGE for other in image.sections):
        return None
    size_bytes = len(_laid_out(runs, section.end).section.content)
    for start in sorted(-(-other.end // _PAGE_BYTES) * _PAGE_BYTES for other in image.sections):
        end = start + size_bytes + _PAGE_BYTES
        is_free = not any(start < other.end and other.address < end for other in image.sections)
        if is_free and max(end, section.end) - min(start, section.address) < _JUMP_REACH_BYTES:
            return _laid_out(runs, start)
    return None


def with_detours(image: Image, detours: Detours) -> Image:
    sections = []
    for section in image.sections:
        content = bytearray(section.content)
        for address, jump in detours.jumps.items():
            if section.address <= address < section.end:
                content[address - section.address : address - section.address + len(jump)] = jump
        sections.append(replace(section, content=bytes(content)))
    return replace(image, sections=(*sections, detours.section))


@dataclass(frozen=True, slots=True)
class _Piece:
    address: int
    size_bytes: int
    code: bytes
    is_stand_in: bool


def _runs(image: Image, section: Section) -> Iterator[list[_Piece]]:
    """Each goes from the first bit operation of some straight code to the last."""
    pieces = []
    for address, size_bytes, bits in sorted(set(instructions_of(image, section))):
        if size_bytes == 4 and (found := bit_operation_in(bits)):
            if words := _stand_in(found[0], bits, int.from_bytes(image.read(address + 4, 4), "little")):
                pieces.append(_Piece(address, 4, struct.pack(f"<{len(words)}I", *words), is_stand_in=True))
        elif _runs_anywhere(size_bytes, bits):
            pieces.append(_Piece(address, size_bytes, bits.to_bytes(size_bytes, "little"), is_stand_in=False))
    skipped_bytes, taken_bytes = {}, 0
    for piece in pieces:
        skipped_bytes[piece] = piece.address - taken_bytes
        taken_bytes += piece.size_bytes
    for _, neighbours in groupby(pieces, skipped_bytes.__getitem__):
        run = list(neighbours)
        if places := [place for place, piece in enumerate(run) if piece.is_stand_in]:
            yield run[places[0] : places[-1] + 1]


def _runs_anywhere(size_bytes: int, bits: int) -> bool:
    """It neither jumps nor reads its own address."""
    if size_bytes == 4:
        return bits & 0x7F in (_LOAD, _IMMEDIATE, _STORE, _REGISTER, _LUI)
    quadrant, funct3 = bits & 3, bits >> 13
    jumps_through_register = quadrant == 2 and funct3 == 4 and not bits >> 2 & 31
    return bool(bits) and not jumps_through_register and not (quadrant == 1 and funct3 in (1, 5, 6, 7))


def _laid_out(runs: list[list[_Piece]], start: int) -> Detours:
    code, origins, jumps = bytearray(), list[int](), {}
    for run in runs:
        for piece in run:
            if piece.is_stand_in:
                jumps[piece.address] = _jump(start + len(code) - piece.address)
            code += piece.code
            origins += [piece.address + 3 if piece.is_stand_in else piece.address] * (len(piece.code) // 2)
        end = run[-1].address + run[-1].size_bytes
        # The padding gives the end of the last block an origin that is not the next run's.
        code += _jump(end - start - len(code)) + bytes(2)
        origins += [end - 1] * 3
    section = Section(start, bytes(code), is_code=True, is_writable=False, is_in_ram=False)
    return Detours(section, (ctypes.c_uint32 * len(origins))(*origins), jumps)


def _jump(distance: int) -> bytes:
    scattered = (distance >> 20 & 1) << 19 | (distance >> 1 & 0x3FF) << 9 | (distance >> 11 & 1) << 8
    return struct.pack("<I", (scattered | distance >> 12 & 0xFF) << 12 | _JAL)


def _with_constant(operation: int, result: int, source: int, constant: int, opcode: int = _IMMEDIATE) -> int:
    return (constant & 0xFFF) << 20 | source << 15 | operation << 12 | result << 7 | opcode


def _with_register(operation: int, result: int, first: int, second: int, funct7: int = 0) -> int:
    return funct7 << 25 | second << 20 | first << 15 | operation << 12 | result << 7 | _REGISTER


def _registers(word: int) -> tuple[int, int, int]:
    return word >> 7 & 31, word >> 15 & 31, word >> 20 & 31


def _stand_in(name: str, word: int, next_word: int) -> list[int]:
    """Empty for the rarer ones. A register that the next instruction only overwrites need not be saved."""
    (result, first, second), (overwritten, *read) = _registers(word), _registers(next_word)
    is_dead = next_word & 0x7F in (_LOAD, _IMMEDIATE, _REGISTER) and overwritten not in (
        0,
        result,
        first,
        second,
        *read,
    )
    if is_dead and name != "rev8":
        return _body(name, result, first, second, overwritten, 0)
    spares = [register for register in (5, 6, 7, 28, 29) if register not in (result, first, second)]
    body = _body(name, result, first, second, spares[0], spares[1])
    borrowed = list(zip(spares, (-4, -8) if name == "rev8" else (-4,), strict=False))
    saves = [0x7F << 25 | register << 20 | 2 << 12 | (offset & 31) << 7 | _STORE for register, offset in borrowed]
    restores = [_with_constant(2, register, 0, offset, _LOAD) for register, offset in borrowed]
    return [*saves, *body, *restores] if body else []


def _body(name: str, result: int, a: int, b: int, spare: int, other: int) -> list[int]:
    """`b` is a register or a constant. The result is written only after both operands are read."""
    constant, register = _with_constant, _with_register
    joined = register(_OR, result, result, spare)
    match name:
        case "rori":
            return [constant(_SHIFT_LEFT, spare, a, -b % 32), constant(_SHIFT_RIGHT, result, a, b), joined]
        case "ror" | "rol":
            ahead, back = (_SHIFT_RIGHT, _SHIFT_LEFT) if name == "ror" else (_SHIFT_LEFT, _SHIFT_RIGHT)
            negated = register(_ADD, spare, 0, b, _SUBTRACTS)
            return [negated, register(back, spare, a, spare), register(ahead, result, a, b), joined]
        case "andn" | "orn" | "xnor":
            operation = {"andn": _AND, "orn": _OR, "xnor": _XOR}[name]
            return [constant(_XOR, spare, b, -1), register(operation, result, a, spare)]
        case "sh1add" | "sh2add" | "sh3add":
            return [constant(_SHIFT_LEFT, spare, a, int(name[2])), register(_ADD, result, spare, b)]
        case "pack":
            low = [constant(_SHIFT_LEFT, result, a, 16), constant(_SHIFT_RIGHT, result, result, 16)]
            return [constant(_SHIFT_LEFT, spare, b, 16), *low, joined]
        case "packh":
            high = [constant(_AND, spare, b, 0xFF), constant(_SHIFT_LEFT, spare, spare, 8)]
            return [*high, constant(_AND, result, a, 0xFF), joined]
        case "bexti":
            return [constant(_SHIFT_RIGHT, spare, a, b), constant(_AND, result, spare, 1)]
        case "rev8":
            words = [constant(_SHIFT_RIGHT, spare, a, 24)]
            for place in (1, 2):
                words += [constant(_SHIFT_RIGHT, other, a, 24 - 8 * place), constant(_AND, other, other, 0xFF)]
                words += [constant(_SHIFT_LEFT, other, other, 8 * place), register(_OR, spare, spare, other)]
            return [*words, constant(_SHIFT_LEFT, result, a, 24), joined]
    return []

"""Finds an image's custom instructions, which Unicorn does not know, and readies them for the hook in custom.c."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from cyclescout.common.cache import digest
from cyclescout.native.isa import InstructionSet, riscv
from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS, EXTENSIONS, REGISTER_SHIFTS, CustomInstruction
from cyclescout.native.library import LIBRARY_FOLDER, unit_hash
from cyclescout.native.meters.simulator.engine import CustomSite
from cyclescout.native.toolchain.host import load_host_library
from cyclescout.native.toolchain.image import Image, Section

MEMORY_USES = (None, "load", "table", "sync")
_NOP = (0x13).to_bytes(4, "little")
_SEMANTICS = Path(__file__).with_name("semantics")


@dataclass(frozen=True)
class CustomCode:
    image: Image
    """With a NOP in the place of each. It is for Unicorn alone."""
    sites: "ctypes.Array[CustomSite]"
    spans: tuple[tuple[int, int], ...]
    """The first and the last address in each section. Unicorn is faster with one wide hook than with many narrow."""


def semantics_hash() -> str:
    return digest(*(unit_hash(extension.header) for extension in EXTENSIONS.values()))


@lru_cache(maxsize=64)
def custom_code(image: Image, isa: InstructionSet, extensions: tuple[str, ...]) -> CustomCode:
    """Those of other extensions stay as they are, and are refused if they run."""
    sections, sites, spans = [], [], []
    for section in image.sections:
        words = dict(_long_words(image, section)) if extensions and section.is_code else {}
        content, own = bytearray(section.content), []
        for address, word in words.items():
            if (custom := riscv.custom_in(word)) and custom.extension in extensions and custom.fits(isa.word_bytes):
                content[address - section.address : address - section.address + 4] = _NOP
                sites.append(_site(isa, custom, address, word))
                own.append(address)
        sections.append(replace(section, content=bytes(content)) if own else section)
        spans += [(min(own), max(own))] if own else []
    return CustomCode(replace(image, sections=tuple(sections)), (CustomSite * len(sites))(*sites), tuple(spans))


def _long_words(image: Image, section: Section) -> Iterator[tuple[int, int]]:
    """The 32-bit instructions of its functions, with their addresses. Compilers put no data into those."""
    for function in image.definitions:
        if function.is_function and section.address <= function.address < section.end:
            code, offset = image.read(function.address, function.size_bytes), 0
            while offset + 4 <= len(code):
                is_long = code[offset] & 3 == 3
                if is_long:
                    yield function.address + offset, int.from_bytes(code[offset : offset + 4], "little")
                offset += 4 if is_long else 2


def _site(isa: InstructionSet, custom: CustomInstruction, address: int, word: int) -> CustomSite:
    site = CustomSite(
        address=address,
        execute=_executors()[custom.name],
        constant=custom.constant_in(word),
        memory=MEMORY_USES.index(custom.memory),
        width_bytes=custom.width_bits // 8,
    )
    for slot, (field, shift) in enumerate(REGISTER_SHIFTS.items()):
        # Unicorn would let x0 be written.
        if register := word >> shift & 31:
            site.reads[slot] = isa.emulation.registers[register] * (field in custom.reads)
            site.writes[slot] = isa.emulation.registers[register] * (field in custom.writes)
    return site


@cache
def _executors() -> dict[str, int]:
    """The address of each instruction's function, compiled for this computer."""
    names = [each.name for each in CUSTOM_INSTRUCTIONS]
    headers = (_SEMANTICS / "semantics.h", *(extension.header for extension in EXTENSIONS.values()))
    flags = [f"-I{LIBRARY_FOLDER}", f"-DEXECUTORS={','.join(f'execute_{name}' for name in names)}"]
    flags += [each for header in headers for each in ("-include", str(header))]
    library = load_host_library([_SEMANTICS], flags, semantics_hash())
    return dict(zip(names, (ctypes.c_size_t * len(names)).in_dll(library, "executors"), strict=True))

"""Finds an image's custom instructions, which Unicorn does not know, and readies them for custom_hooks.c."""

import ctypes
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from cyclescout.common.cache import digest
from cyclescout.native.isa import InstructionSet, riscv
from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS, EXTENSIONS, REGISTER_SHIFTS, CustomInstruction
from cyclescout.native.library import LIBRARY_FOLDER, unit_hash
from cyclescout.native.meters.simulator.detours import Detours, detours_of, instructions_of, with_detours
from cyclescout.native.meters.simulator.engine import CustomSite
from cyclescout.native.toolchain.host import load_host_library
from cyclescout.native.toolchain.image import Image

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
    detours: Detours | None


def semantics_hash() -> str:
    return digest(*(unit_hash(extension.header) for extension in EXTENSIONS.values()))


@lru_cache(maxsize=64)
def custom_code(
    image: Image, isa: InstructionSet, extensions: tuple[str, ...], hides_counters: bool, takes_detours: bool
) -> CustomCode:
    """Those of other extensions stay as they are, and are refused if they run.

    Where probes serve the cycle counter, its instructions are hidden from Unicorn too.
    """
    sections, sites, spans = [], [], []
    is_searched = isa.family == "riscv" and (extensions or hides_counters)
    for section in image.sections:
        instructions = instructions_of(image, section) if is_searched and section.is_code else ()
        words = {address: bits for address, size_bytes, bits in instructions if size_bytes == 4}
        content, own = bytearray(section.content), []
        for address, word in words.items():
            if (custom := riscv.custom_in(word)) and custom.extension in extensions and custom.fits(isa.word_bytes):
                content[address - section.address : address - section.address + 4] = _NOP
                sites.append(_site(isa, custom, address, word))
                own.append(address)
            elif hides_counters and riscv.counter_in(word):
                content[address - section.address : address - section.address + 4] = _NOP
        sections.append(replace(section, content=bytes(content)) if words else section)
        spans += [(min(own), max(own))] if own else []
    emulated = replace(image, sections=tuple(sections))
    detours = detours_of(image) if takes_detours and "bit-manipulation" in isa.capabilities else None
    emulated = with_detours(emulated, detours) if detours else emulated
    return CustomCode(emulated, (CustomSite * len(sites))(*sites), tuple(spans), detours)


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
            site.reads[slot] = isa.emulation.registers[register] if field in custom.reads else 0
            site.writes[slot] = isa.emulation.registers[register] if field in custom.writes else 0
    return site


@cache
def _executors() -> dict[str, int]:
    """The address of each instruction's function, compiled for this computer."""
    names = [custom.name for custom in CUSTOM_INSTRUCTIONS]
    headers = (_SEMANTICS / "semantics.h", *(extension.header for extension in EXTENSIONS.values()))
    flags = [f"-DEXECUTORS={','.join(f'execute_{name}' for name in names)}"]
    library = load_host_library([_SEMANTICS], flags, semantics_hash(), include_folders=[LIBRARY_FOLDER], forced=headers)
    return dict(zip(names, (ctypes.c_size_t * len(names)).in_dll(library, "executors"), strict=True))

"""A linked bare-metal program: its bytes, its symbols, and which of them reaches which."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import SymbolTableSection


@dataclass(frozen=True)
class Build:
    compiler: str
    flags: tuple[str, ...]
    frame_bytes: Mapping[str, int]
    """Each function's stack frame, as the compiler reports it."""


@dataclass(frozen=True)
class Section:
    address: int
    content: bytes


@dataclass(frozen=True)
class Definition:
    """A function or a constant."""

    name: str
    address: int
    size_bytes: int
    is_global: bool
    reaches: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Image:
    build: Build
    sections: tuple[Section, ...]
    definitions: tuple[Definition, ...]
    """In order of address."""

    @cached_property
    def by_name(self) -> dict[str, Definition]:
        return {definition.name: definition for definition in self.definitions}

    @cached_property
    def addresses(self) -> dict[str, int]:
        return {definition.name: definition.address for definition in self.definitions}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(section.content for section in self.sections)).hexdigest()

    def index_at(self, address: int) -> int | None:
        return _index_at(self.definitions, address)

    def read(self, address: int, size_bytes: int) -> bytes:
        for section in self.sections:
            if 0 <= (offset := address - section.address) < len(section.content):
                return section.content[offset : offset + size_bytes]
        return b""

    def reachable(self, roots: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(roots)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.by_name[name].reaches
        return found


def read_image(content: bytes, build: Build) -> Image:
    elf = ELFFile(BytesIO(content))
    sections = tuple(
        Section(section["sh_addr"], section.data())
        for section in elf.iter_sections()
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"]
    )
    table = elf.get_section_by_name(".symtab")
    assert isinstance(table, SymbolTableSection)
    symbols = list(table.iter_symbols())
    placed = sorted(
        (
            Definition(symbol.name, symbol["st_value"], symbol["st_size"], symbol["st_info"]["bind"] != "STB_LOCAL")
            for symbol in symbols
            if symbol["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT")
        ),
        key=lambda definition: definition.address,
    )
    reaches: list[set[str]] = [set() for _ in placed]
    for section in elf.iter_sections():
        for relocation in section.iter_relocations() if isinstance(section, RelocationSection) else ():
            addend = relocation["r_addend"] if relocation.is_RELA() else 0
            user = _index_at(placed, relocation["r_offset"])
            used = _index_at(placed, symbols[relocation["r_info_sym"]]["st_value"] + addend)
            if user is not None and used is not None and user != used:
                reaches[user].add(placed[used].name)
    definitions = tuple(
        Definition(each.name, each.address, each.size_bytes, each.is_global, frozenset(names))
        for each, names in zip(placed, reaches, strict=True)
    )
    return Image(build, sections, definitions)


def _index_at(definitions: list[Definition] | tuple[Definition, ...], address: int) -> int | None:
    index = bisect_right(definitions, address, key=lambda definition: definition.address) - 1
    inside = index >= 0 and address < definitions[index].address + definitions[index].size_bytes
    return index if inside else None

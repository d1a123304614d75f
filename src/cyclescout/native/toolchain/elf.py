"""Reading an image from an ELF file."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import Any

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_RELOC_TYPE_ARM, ENUM_RELOC_TYPE_x64
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import Symbol, SymbolTableSection

from cyclescout.native.toolchain.image import Compilation, Definition, Image, Section, index_at

_X86_RELATIVE = (ENUM_RELOC_TYPE_x64["R_X86_64_PC32"], ENUM_RELOC_TYPE_x64["R_X86_64_PLT32"])


def read_image(content: bytes, compilation: Compilation | None = None) -> Image:
    elf = ELFFile(BytesIO(content))
    table = elf.get_section_by_name(".symtab")
    symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
    global_pointer = next((symbol["st_value"] for symbol in symbols if symbol.name == "__global_pointer$"), 0)
    image = Image(
        compilation or Compilation(),
        content,
        tuple(_sections(elf)),
        _named_apart(_definitions(elf, symbols)),
        global_pointer,
    )
    reaches: list[set[str]] = [set() for _ in image.definitions]
    for user_address, used_address in _references(elf, symbols, image) if symbols else ():
        user, used = image.index_at(user_address), image.index_at(used_address)
        if user is not None and used is not None and user != used:
            reaches[user].add(image.definitions[used].name)
    linked = (
        replace(definition, reaches=frozenset(names))
        for definition, names in zip(image.definitions, reaches, strict=True)
    )
    return replace(image, definitions=tuple(linked))


def loaded_sections(elf: ELFFile) -> list[Any]:
    return [
        section for section in elf.iter_sections() if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"]
    ]


def _sections(elf: ELFFile) -> Iterator[Section]:
    copied = [segment for segment in elf.iter_segments("PT_LOAD") if segment["p_paddr"] != segment["p_vaddr"]]
    for section in loaded_sections(elf):
        is_writable = bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE)
        is_code = bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
        is_in_ram = is_writable or any(segment.section_in_segment(section) for segment in copied)
        is_zeroed = section["sh_type"] == "SHT_NOBITS"
        yield Section(section["sh_addr"], section.data(), is_code, is_writable, is_in_ram, is_zeroed)


def _definitions(elf: ELFFile, symbols: list[Symbol]) -> list[Definition]:
    """Assembly often gives a function neither type nor size: then it is a global label, and runs up to the next."""
    tag = int(elf["e_machine"] == "EM_ARM")
    code_ends = {
        number: section["sh_addr"] + section["sh_size"]
        for number, section in enumerate(elf.iter_sections())
        if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
    }
    sized, unsized = [], []
    for symbol in symbols:
        kind, is_global = symbol["st_info"]["type"], symbol["st_info"]["bind"] != "STB_LOCAL"
        is_function = symbol["st_shndx"] in code_ends and (kind == "STT_FUNC" or (kind == "STT_NOTYPE" and is_global))
        mark = tag if is_function else 0
        address = symbol["st_value"] & ~mark
        found = Definition(symbol.name, address, symbol["st_size"], is_global, is_function, address | mark)
        if found.size_bytes and (is_function or kind == "STT_OBJECT"):
            sized.append(found)
        elif is_function and address < code_ends[symbol["st_shndx"]]:
            unsized.append(replace(found, size_bytes=code_ends[symbol["st_shndx"]] - address))

    def place(definition: Definition) -> tuple[int, bool]:
        return definition.address, definition.is_global

    sized.sort(key=place)
    starts = [*sorted({definition.address for definition in (*sized, *unsized)}), 1 << 65]
    labels = [
        replace(label, size_bytes=min(label.size_bytes, starts[bisect_right(starts, label.address)] - label.address))
        for label in unsized
        if (around := index_at(sized, label.address)) is None or sized[around].address == label.address
    ]
    return sorted((*labels, *sized), key=place)


def _named_apart(definitions: list[Definition]) -> tuple[Definition, ...]:
    """Several files may each have a static `step`. The later ones become `step#2`, `step#3` and so on."""
    seen = Counter(definition.name for definition in definitions if definition.is_global)

    def named(definition: Definition) -> Definition:
        if definition.is_global:
            return definition
        seen[definition.name] += 1
        count = seen[definition.name]
        return definition if count == 1 else replace(definition, name=f"{definition.name}#{count}")

    return tuple(map(named, definitions))


def _references(elf: ELFFile, symbols: list[Symbol], image: Image) -> Iterator[tuple[int, int]]:
    """Pairs of addresses: where something is used, and where it stands."""
    for section in elf.iter_sections():
        # Those that are loaded are the dynamic linker's.
        if not isinstance(section, RelocationSection) or section["sh_flags"] & SH_FLAGS.SHF_ALLOC:
            continue
        if not elf.get_section(section["sh_info"])["sh_flags"] & SH_FLAGS.SHF_ALLOC:
            continue
        for relocation in section.iter_relocations():
            place, symbol = relocation["r_offset"], symbols[relocation["r_info_sym"]]
            if symbol["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT"):
                yield place, symbol["st_value"]
            elif relocation.is_RELA():
                # x86 counts from the end of its four-byte field, which the addend makes up for.
                is_relative = elf["e_machine"] == "EM_X86_64" and relocation["r_info_type"] in _X86_RELATIVE
                yield place, symbol["st_value"] + relocation["r_addend"] + (4 if is_relative else 0)
            elif relocation["r_info_type"] == ENUM_RELOC_TYPE_ARM["R_ARM_ABS32"]:
                # Arm keeps the addend in the word itself, where the linker has replaced it with the sum.
                yield place, int.from_bytes(image.read(place, 4), "little")
            else:
                yield place, symbol["st_value"]

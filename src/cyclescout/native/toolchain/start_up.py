"""The memory that firmware uses although no section of its file describes it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from cyclescout.native.toolchain.image import Image, Section

# What the usual linker scripts call the places.
_HEAP_STARTS = ("end", "_end", "__end__", "__heap_start", "__heap_start__", "_heap_start", "_sheap", "__HeapBase")
_RAM_ENDS = ("_estack", "__StackTop", "__stack", "__HeapLimit", "__heap_end", "__heap_end__", "_heap_end", "_eheap")
_USUAL_HEAP_BYTES, _MAX_HEAP_BYTES = 1 << 20, 16 << 20
_ADDRESSES = 1 << 32


def with_start_up_memory(elf: ELFFile, image: Image) -> Image:
    """With its heap, and with the copy of its initialised data that stands in flash."""
    sections = list(image.sections)
    for segment in elf.iter_segments("PT_LOAD"):
        start, content = segment["p_paddr"], segment.data() if segment["p_paddr"] != segment["p_vaddr"] else b""
        for first, end in list(_gaps(sections, start, start + len(content))):
            copy = content[first - start : end - start]
            sections.append(Section(first, copy, is_code=False, is_writable=False, is_in_ram=False))
    for first, end in list(_gaps(sections, *_heap(elf))):
        zeros = bytes(end - first)
        sections.append(Section(first, zeros, is_code=False, is_writable=True, is_in_ram=True, is_zeroed=True))
    return replace(image, sections=tuple(sections))


def _heap(elf: ELFFile) -> tuple[int, int]:
    table = elf.get_section_by_name(".symtab")
    if not isinstance(table, SymbolTableSection):
        return 0, 0

    def places(names: Sequence[str]) -> list[int]:
        symbols = (symbol for name in names for symbol in table.get_symbol_by_name(name) or ())
        # A program may have a function or a variable of such a name.
        labels = (symbol for symbol in symbols if symbol["st_info"]["type"] == "STT_NOTYPE")
        return [label["st_value"] for label in labels if label["st_shndx"] != "SHN_UNDEF"]

    if not (starts := places(_HEAP_STARTS)):
        return 0, 0
    start = min(starts)
    ends = [end for end in places(_RAM_ENDS) if start < end <= start + _MAX_HEAP_BYTES]
    return start, max(ends, default=start + _USUAL_HEAP_BYTES)


def _gaps(sections: Sequence[Section], start: int, end: int) -> Iterator[tuple[int, int]]:
    """The parts of the range that no section covers."""
    end = min(end, _ADDRESSES)
    for section in sorted(sections, key=lambda section: section.address):
        if start < min(section.address, end):
            yield start, min(section.address, end)
        start = max(start, section.end)
    if start < end:
        yield start, end

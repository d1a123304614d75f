"""The simulated machine's address space. The regions stand far apart, so that running off one faults."""

import ctypes
import mmap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from unicorn.unicorn_const import UC_PROT_EXEC, UC_PROT_READ, UC_PROT_WRITE

from cyclescout.common.errors import SimulationError
from cyclescout.native.calls import Buffer
from cyclescout.native.meters.simulator.detours import SPILL_PAGE
from cyclescout.native.toolchain.image import Image, Section

PAGE_BYTES = 4096
STACK_BYTES = 64 << 10
SYSTEM_START, _SYSTEM_BYTES = 0xE000_0000, 64 << 10
"""Where a Cortex-M has its own registers."""
_DATA_BYTES = 20 << 20
_SPACING_BYTES = 256 << 20
_GUARD_BYTES = 64
# Memory that the program has not written holds this, which shows how far it wrote.
_PAINT = b"\xa5"


@dataclass
class Region:
    start: int
    size_bytes: int
    permissions: int
    used_bytes: int = 0
    content: mmap.mmap = field(init=False)

    def __post_init__(self) -> None:
        self.content = mmap.mmap(-1, self.size_bytes, flags=mmap.MAP_PRIVATE)

    @property
    def host_address(self) -> int:
        return ctypes.addressof(ctypes.c_char.from_buffer(self.content))

    def read(self, address: int, size_bytes: int) -> bytes:
        return self.content[address - self.start : address - self.start + size_bytes]

    def write(self, address: int, content: bytes) -> None:
        self.content[address - self.start : address - self.start + len(content)] = content

    def append(self, content: bytes) -> int:
        address = self.start + self.used_bytes
        self.used_bytes += -(-len(content) // 8) * 8
        if self.used_bytes > self.size_bytes:
            raise SimulationError(f"The arguments need more than the simulator's {self.size_bytes:,} bytes.")
        self.write(address, content)
        return address


class Snapshot(NamedTuple):
    constants: bytes
    buffers: bytes
    guards: tuple[int, ...]


def _image_regions(image: Image) -> list[Region]:
    """Whole pages, each with the permissions of all the sections that touch it."""
    permissions: dict[int, int] = {}
    for section in image.sections:
        allowed = (
            UC_PROT_READ | (UC_PROT_WRITE if section.is_writable else 0) | (UC_PROT_EXEC if section.is_code else 0)
        )
        for page in range(section.address // PAGE_BYTES, -(-section.end // PAGE_BYTES)):
            permissions[page] = permissions.get(page, 0) | allowed
    runs = groupby(
        enumerate(sorted(permissions)), key=lambda numbered: (numbered[1] - numbered[0], permissions[numbered[1]])
    )
    spans = (([page for _, page in pages], allowed) for (_, allowed), pages in runs)
    return [Region(pages[0] * PAGE_BYTES, len(pages) * PAGE_BYTES, allowed) for pages, allowed in spans]


def _free_places(image: Image) -> Iterator[int]:
    """Starts for our own regions, clear of the image, and of the ranges where Cortex-M parts have peripherals."""
    for start in (*range(0x1000_0000, 0x4000_0000, _SPACING_BYTES), *range(0x6000_0000, 0xE000_0000, _SPACING_BYTES)):
        start += _SPACING_BYTES // 2
        if not any(section.address - 2 * _DATA_BYTES < start < section.end + _DATA_BYTES for section in image.sections):
            yield start


def _stack_place(image: Image, places: list[int]) -> int:
    """Above the program's data if it can be, as `sbrk` often takes the stack pointer for the end of the heap."""
    top = max((section.end for section in image.sections if section.is_writable), default=0)
    return next((place for place in places if place > top), places[0])


class AddressSpace:
    def __init__(self, image: Image, *, has_system_registers: bool = False, has_detours: bool = False) -> None:
        places = list(_free_places(image))
        if len(places) < 4:
            raise SimulationError("The program leaves no room in the address space for its stack.")
        places.remove(stack_place := _stack_place(image, places[2:]))
        # Staggered, or their first pages would share one slot of Unicorn's TLB and evict each other at every access.
        self.constants = Region(places[0] + (144 << 10), _DATA_BYTES, UC_PROT_READ)
        self.buffers = Region(places[1] + (176 << 10), _DATA_BYTES, UC_PROT_READ | UC_PROT_WRITE)
        self.stack = Region(stack_place + (188 << 10), STACK_BYTES, UC_PROT_READ | UC_PROT_WRITE)
        exit_page = Region(places[2], PAGE_BYTES, UC_PROT_READ | UC_PROT_EXEC)
        self.exit_address = exit_page.start + 16
        """Where a call returns to: the run ends there. Unicorn looks at the byte before it, too."""
        self._loaded = _image_regions(image)
        self.regions = [self.buffers, self.stack, self.constants, *self._loaded, exit_page]
        if has_detours:
            self.regions.append(Region(SPILL_PAGE, PAGE_BYTES, UC_PROT_READ | UC_PROT_WRITE))
        self.system = None
        if has_system_registers:
            self.system = Region(SYSTEM_START, _SYSTEM_BYTES, UC_PROT_READ | UC_PROT_WRITE)
            self.regions.append(self.system)
        self.stack_top = self.stack.start + STACK_BYTES
        self._guards: list[int] = []
        self._writable = [section for section in image.sections if section.is_writable]
        self._load(image.sections)

    def _load(self, sections: Iterable[Section]) -> None:
        for section, region in product(sections, self._loaded):
            start, end = max(section.address, region.start), min(section.end, region.start + region.size_bytes)
            if start < end:
                region.write(start, section.content[start - section.address : end - section.address])

    def clear(self) -> None:
        self.constants.used_bytes = self.buffers.used_bytes = 0
        self._guards.clear()
        self._load(self._writable)

    def snapshot(self) -> Snapshot:
        """What was placed since `clear`."""
        constants, buffers = (region.content[: region.used_bytes] for region in (self.constants, self.buffers))
        return Snapshot(constants, buffers, tuple(self._guards))

    def restore(self, snapshot: Snapshot) -> None:
        self.constants.write(self.constants.start, snapshot.constants)
        self.buffers.write(self.buffers.start, snapshot.buffers)
        self._guards = list(snapshot.guards)
        if self._writable:
            self._load(self._writable)

    def place_buffer(self, buffer: Buffer) -> int:
        address = self.buffers.append(buffer.content.ljust(buffer.size_bytes, b"\0") + _PAINT * _GUARD_BYTES)
        self._guards.append(address + buffer.size_bytes)
        return address

    def guards_intact(self) -> bool:
        return all(self.buffers.read(guard, _GUARD_BYTES) == _PAINT * _GUARD_BYTES for guard in self._guards)

    def paint_stack(self) -> None:
        self.stack.content[:] = _PAINT * STACK_BYTES

    def paint_buffer(self, address: int, size_bytes: int) -> None:
        self.buffers.write(address, _PAINT * size_bytes)

    def stack_written_bytes(self) -> int:
        untouched_page = _PAINT * PAGE_BYTES
        # Whole pages first: stripping 64 KiB byte by byte would take longer than a short run.
        pages = (self.stack.content[at : at + PAGE_BYTES] for at in range(0, STACK_BYTES, PAGE_BYTES))
        skipped = next((index for index, page in enumerate(pages) if page != untouched_page), STACK_BYTES // PAGE_BYTES)
        return _whole_words(len(self.stack.content[skipped * PAGE_BYTES :].lstrip(_PAINT)))

    def buffer_written_bytes(self, address: int, size_bytes: int) -> int:
        return _whole_words(len(self.buffers.read(address, size_bytes).rstrip(_PAINT)))


def _whole_words(size_bytes: int) -> int:
    return -(-size_bytes // 4) * 4

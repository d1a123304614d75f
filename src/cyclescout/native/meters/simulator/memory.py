"""The simulated machine's address space. The regions stand far apart, so that running off one faults."""

import ctypes
import mmap
from dataclasses import dataclass, field

from unicorn.unicorn_const import UC_PROT_EXEC, UC_PROT_READ, UC_PROT_WRITE

from cyclescout.common.errors import SimulationError
from cyclescout.native.calls import Buffer
from cyclescout.native.toolchain.image import Image

PAGE_BYTES = 4096
STACK_BYTES = 64 << 10
_DATA_BYTES = 16 << 20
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


class Memory:
    def __init__(self, image: Image) -> None:
        start = min(section.address for section in image.sections) // PAGE_BYTES * PAGE_BYTES
        end = max(section.address + len(section.content) for section in image.sections)
        self.exit_address = -(-end // PAGE_BYTES) * PAGE_BYTES
        """Where a call returns to: the run ends there."""
        self.code = Region(start, self.exit_address + PAGE_BYTES - start, UC_PROT_READ | UC_PROT_EXEC)
        self.constants = Region(0x1000_0000, _DATA_BYTES, UC_PROT_READ)
        self.buffers = Region(0x2000_0000, _DATA_BYTES, UC_PROT_READ | UC_PROT_WRITE)
        self.stack = Region(0x3000_0000, STACK_BYTES, UC_PROT_READ | UC_PROT_WRITE)
        self.regions = (self.code, self.constants, self.buffers, self.stack)
        self.stack_top = self.stack.start + STACK_BYTES
        self._guards: list[int] = []
        for section in image.sections:
            self.code.write(section.address, section.content)

    def clear(self) -> None:
        self.constants.used_bytes = self.buffers.used_bytes = 0
        self._guards.clear()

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

"""A linked bare-metal program: its bytes, its symbols, and which of them reaches which."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Compilation:
    compiler: str = ""
    flags: tuple[str, ...] = ()
    frame_bytes: Mapping[str, int] = field(default_factory=dict)
    """Each function's stack frame, as the compiler reports it."""
    own_flags: tuple[str, ...] = ()
    """Those of the flags that the user gave."""


@dataclass(frozen=True)
class Section:
    address: int
    content: bytes
    is_code: bool
    is_writable: bool
    is_in_ram: bool
    """It is writable, or start-up code copies it to where it runs."""
    is_zeroed: bool = False
    """Start-up code clears it, so it takes no flash."""

    @property
    def end(self) -> int:
        return self.address + len(self.content)


@dataclass(frozen=True)
class Definition:
    """A function or a constant."""

    name: str
    address: int
    size_bytes: int
    is_global: bool
    is_function: bool
    pointer: int
    """The address as a pointer holds it: odd for a Thumb function."""
    reaches: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Image:
    compilation: Compilation
    elf: bytes = field(repr=False)
    sections: tuple[Section, ...]
    definitions: tuple[Definition, ...]
    """In order of address."""
    global_pointer: int = 0

    @cached_property
    def by_name(self) -> dict[str, Definition]:
        return {definition.name: definition for definition in self.definitions}

    @cached_property
    def addresses(self) -> dict[str, int]:
        return {name: definition.pointer for name, definition in self.by_name.items()}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join(section.content for section in self.sections)).hexdigest()

    @property
    def flash_bytes(self) -> int:
        """What `size` gives as text and data."""
        return sum(len(section.content) for section in self.sections if not section.is_zeroed)

    def index_at(self, address: int) -> int | None:
        return index_at(self.definitions, address)

    def section_at(self, address: int) -> Section | None:
        return next((section for section in self.sections if section.address <= address < section.end), None)

    def read(self, address: int, size_bytes: int) -> bytes:
        section = self.section_at(address)
        return section.content[address - section.address : address - section.address + size_bytes] if section else b""

    def callees(self, function: str) -> set[str]:
        """The functions that it names, which leaves out those that it calls through a table."""
        return {name for name in self.by_name[function].reaches if self.by_name[name].is_function}

    def reachable(self, roots: Iterable[str]) -> set[str]:
        found: set[str] = set()
        pending = list(roots)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.by_name[name].reaches
        return found


def index_at(definitions: Sequence[Definition], address: int) -> int | None:
    index = bisect_right(definitions, address, key=lambda definition: definition.address) - 1
    inside = index >= 0 and address < definitions[index].address + definitions[index].size_bytes
    return index if inside else None

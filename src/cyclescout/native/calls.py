"""Calls into the C library, described once and then laid out for the host or for any target."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from struct import pack
from typing import TypeAlias

from cyclescout.native.library import NO_SOURCES, Build

COUNT_COLUMNS = 5
"""In a trace: calls, then a routine's events in the order of its declaration."""

Shape = tuple[int, ...]
"""The values of a routine's sizes."""


@dataclass(frozen=True, slots=True)
class Symbol:
    """The address of a function or constant of the library."""

    name: str


@dataclass(frozen=True, eq=False, slots=True)
class Constant:
    """Read-only bytes, passed by address. One object is one place in memory."""

    content: bytes
    is_in_flash: bool = False
    """It is linked into the firmware, as the table of a fixed key is. Other arguments are in RAM."""


@dataclass(frozen=True, eq=False, slots=True)
class Buffer:
    """Writable memory, passed by address: `content`, then zeros. One object is one place in memory."""

    size_bytes: int
    content: bytes = b""


@dataclass(frozen=True, eq=False, slots=True)
class Record:
    """A constant C struct, passed by address. Every field is a pointer or a `size_t`, so one layout rule serves all."""

    c_type: str
    fields: Mapping[str, "Argument"]
    on_host: dict[Build, "array[int] | None"] = field(default_factory=dict, init=False, repr=False)
    """As the tracer has laid it out."""


Argument: TypeAlias = int | Symbol | Constant | Buffer | Record | None


@dataclass(frozen=True, slots=True)
class Call:
    routine: str
    arguments: tuple[Argument, ...]
    is_wide: bool = False
    """Its numbers and its result fill a 64-bit register. Those of the library have 32 bits, whose sign RV64 extends."""


@dataclass(frozen=True, slots=True)
class Run:
    """One call to time or trace, after the calls that set up its state."""

    call: Call
    prelude: tuple[Call, ...] = ()
    output: Buffer | None = None
    workspace: Buffer | None = None
    expected: bytes | None = None
    """What the oracle says `output` holds afterwards."""
    label: str = ""
    """Names the run in error messages."""
    build: Build = NO_SOURCES
    """Holds all the routines that it reaches."""
    paced_by: str | None = None
    """The routine before each of whose calls exported code can call back, to feed a watchdog."""


def symbols_in(argument: Argument) -> Iterator[str]:
    if isinstance(argument, Symbol):
        yield argument.name
    elif isinstance(argument, Record):
        for value in argument.fields.values():
            yield from symbols_in(value)


@dataclass(slots=True)
class Layout:
    """Turns arguments into machine words, placing what they point to through its owner's two functions."""

    word_bytes: int
    symbols: Mapping[str, int]
    place_constant: Callable[[bytes], int]
    place_buffer: Callable[[Buffer], int]
    addresses: dict[Constant | Buffer | Record, int] = field(default_factory=dict)

    def word(self, argument: Argument) -> int:
        if argument is None:
            return 0
        if isinstance(argument, int):
            return argument
        if isinstance(argument, Symbol):
            return self.symbols[argument.name]
        address = self.addresses.get(argument)
        if address is None:
            address = self.addresses[argument] = self._place(argument)
        return address

    def words(self, arguments: Iterable[Argument]) -> list[int]:
        """The same as `word` for each. Tracing spends much of its time here, so the usual ones take no call."""
        symbols, addresses = self.symbols, self.addresses
        return [
            argument
            if type(argument) is int
            else symbols[argument.name]
            if type(argument) is Symbol
            else addresses.get(argument) or self.word(argument)  # type: ignore[arg-type]
            for argument in arguments
        ]

    def _place(self, argument: Constant | Buffer | Record) -> int:
        if isinstance(argument, Buffer):
            return self.place_buffer(argument)
        if isinstance(argument, Constant):
            return self.place_constant(argument.content)
        words = self.words(argument.fields.values())
        return self.place_constant(pack(f"<{len(words)}{'I' if self.word_bytes == 4 else 'Q'}", *words))

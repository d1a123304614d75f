"""A kernel before its registers are chosen, and its instructions afterwards."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeVar

WORD_BITS, WORD_BYTES = 32, 4
WORD_MAX = (1 << WORD_BITS) - 1


class BoundError(Exception):
    """A description would lose a carry that may not be zero."""


@dataclass(frozen=True, slots=True)
class Memory:
    pointer: "Value | None"
    """None for the stack."""
    offset: int
    size_bytes: int = WORD_BYTES


@dataclass(frozen=True, slots=True)
class Constant:
    number: int


@dataclass(frozen=True, slots=True)
class StackAddress:
    offset: int


@dataclass(frozen=True, slots=True)
class Park:
    """A register that can hold a word but cannot compute."""

    register: str


Home = Memory | Constant | StackAddress | Park


@dataclass(eq=False, slots=True)
class Value:
    """A word that is set once."""

    bound: int = WORD_MAX
    home: Home | None = None
    """Where it can be had again without being saved first."""

    @property
    def constant(self) -> int | None:
        return self.home.number if isinstance(self.home, Constant) else None


class Kind(Enum):
    COMPUTE = auto()
    LOAD = auto()
    STORE = auto()
    JUMP = auto()
    STACK_STEP = auto()


@dataclass(frozen=True, slots=True)
class Form:
    text: str
    """`{0}`, `{1}` and so on are the registers of its results and then those of its operands."""
    cycles: int = 1
    kind: Kind = Kind.COMPUTE
    is_narrow: Callable[[Sequence[str]], bool] | None = None
    """Whether it has a 16-bit encoding with these registers, where there is a choice."""
    preamble: str = ""
    """A macro that must begin the function that has it."""


@dataclass(slots=True)
class Operation:
    form: Form | None
    """None to fetch the operand for good, so that its pointer is no longer needed."""
    results: tuple[Value, ...]
    operands: tuple[Value, ...]
    tied: int = 0
    """So many of its first results replace its first operands."""
    commutes: bool = False
    stores_to: Memory | None = None
    registers: tuple[str, ...] | None = None
    """A call or the return has its operands in these. No other register outlasts it."""
    note: str = ""


Register = TypeVar("Register", int, str)


@dataclass(slots=True)
class Instruction(Generic[Register]):
    """Its registers are numbered while there may be any number of them, and named once they are real."""

    form: Form
    writes: tuple[Register, ...] = ()
    reads: tuple[Register, ...] = ()
    place: Memory | Park | None = None
    """What it saves to, or fetches from if it writes a register. A pointer to it is the last of `reads`."""
    registers: tuple[str, ...] | None = None
    note: str = ""
    is_widened: bool = False
    label: str = ""

    @property
    def pointer(self) -> Register | None:
        return self.reads[-1] if isinstance(self.place, Memory) and self.place.pointer else None


@dataclass
class Program:
    arguments: dict[str, Value] = field(default_factory=dict)
    """By register."""
    operations: list[Operation] = field(default_factory=list)
    reserved_bytes: int = 0
    """At the bottom of its frame."""


@dataclass(frozen=True)
class Function:
    name: str
    instructions: list[Instruction[str]]
    frame_bytes: int
    registers: frozenset[str]
    """Those that it changes itself."""
    cycles: int
    """Without those of what it calls."""

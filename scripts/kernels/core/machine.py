"""What the core needs of a back end, and how a program is written down."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.program import (
    WORD_BYTES,
    WORD_MAX,
    Form,
    Home,
    Instruction,
    Memory,
    Operation,
    Park,
    Program,
    StackAddress,
    Value,
)


class Machine(ABC):
    """One is made for each program."""

    registers: ClassVar[tuple[str, ...]]
    """Those that compute, the best first."""
    parks: ClassVar[tuple[str, ...]] = ()
    argument_registers: ClassVar[tuple[str, ...]]
    link_register: ClassVar[str]
    overlaps_loads: ClassVar[bool] = False
    """It has the pipeline that timing.py describes. Otherwise cycles add up, in any order."""

    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.program = Program()
        self._note = ""
        if self.link_register in self.registers:
            self.argument(self.link_register)

    @abstractmethod
    def move_form(self) -> Form: ...

    @abstractmethod
    def swap_forms(self) -> Sequence[Form]:
        """They exchange `{0}` and `{1}`."""

    @abstractmethod
    def fetch_form(self, home: Home) -> Form:
        """Neither this nor the next may change a carry flag."""

    @abstractmethod
    def save_form(self, place: Memory | Park) -> Form: ...

    @abstractmethod
    def call_form(self, function: str) -> Form: ...

    @abstractmethod
    def frame(
        self, size_bytes: int, kept: frozenset[str]
    ) -> tuple[list[Instruction[str]], list[Instruction[str]], int]:
        """A start and a return that keep those of the registers that C expects kept, and all the stack they take."""

    def note(self, text: str) -> None:
        """A comment for the next instruction."""
        self._note = text

    def append(self, operation: Operation) -> None:
        operation.note, self._note = self._note, ""
        self.program.operations.append(operation)

    def emit(self, form: Form, *operands: Value, bound: int = WORD_MAX, tied: int = 0, commutes: bool = False) -> Value:
        result = Value(min(bound, WORD_MAX))
        self.append(Operation(form, (result,), operands, tied, commutes))
        return result

    def argument(self, register: str) -> Value:
        return self.program.arguments.setdefault(register, Value())

    def reserve(self, words: int) -> Memory:
        self.program.reserved_bytes += WORD_BYTES * words
        return Memory(None, self.program.reserved_bytes - WORD_BYTES * words)

    def stack_address(self, offset: int) -> Value:
        return Value(home=StackAddress(offset))

    def fetched(self, value: Value) -> Value:
        result = Value(value.bound)
        self.append(Operation(None, (result,), (value,), tied=1))
        return result

    def store(self, value: Value, place: Memory, *, may_overwrite_operands: bool = True) -> None:
        """It comes as early as it can. Two pointers are taken to be equal or else to point far apart."""

        def must_precede(operation: Operation) -> bool:
            homes = (operand.home for operand in operation.operands if may_overwrite_operands and place.pointer)
            words = (home.offset // WORD_BYTES for home in homes if isinstance(home, Memory) and home.pointer)
            is_transfer = operation.registers is not None
            return is_transfer or value in operation.results or place.offset // WORD_BYTES in words

        operations = self.program.operations
        position = len(operations)
        while position and not value.home and not must_precede(operations[position - 1]):
            position -= 1
        operands = (value, place.pointer) if place.pointer else (value,)
        operations.insert(position, Operation(self.save_form(place), (), operands, stores_to=place))

    def call(self, function: str, *arguments: Value) -> None:
        """Of another kernel, which keeps no register."""
        registers = self.argument_registers[: len(arguments)]
        self.append(Operation(self.call_form(function), (), arguments, registers=registers))

    def finish(self, results: Mapping[str, Value]) -> Program:
        if self.link_register in self.registers:
            results = {**results, self.link_register: self.argument(self.link_register)}
        self.append(Operation(Form(""), (), tuple(results.values()), registers=tuple(results)))
        return self.program

"""How a formula's steps pass their elements to the field's kernels. Neither way saves a register between steps."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from scripts.kernels.core.program import Memory, Value
from scripts.kernels.curves.arithmetic import Field
from scripts.kernels.curves.formulas import Place, Step
from scripts.kernels.machines.words import WordMachine
from scripts.kernels.numbers.chains import store, words_at

UNARY = ("square", "halve")
_REVERSED = {"multiply": "multiply", "add": "add", "subtract": "subtract_from"}


@dataclass(frozen=True)
class Transfer:
    """`point` puts the address of the place in a register. The others move its words to or from registers."""

    kind: Literal["point", "load", "store"]
    place: Place
    registers: tuple[str, ...]


Action = Transfer | str
"""A string is the operation whose kernel is called."""
_MASK = Place("b", 0)


class Convention(ABC):
    @property
    @abstractmethod
    def scratch(self) -> str:
        """A register that holds nothing between steps."""

    @abstractmethod
    def operands(self, machine: WordMachine, count: int) -> tuple[list[Value], list[Value]]: ...

    @abstractmethod
    def mask(self, machine: WordMachine) -> Value: ...

    @abstractmethod
    def results(self, machine: WordMachine, words: Sequence[Value]) -> Mapping[str, Value]: ...

    @abstractmethod
    def actions(self, steps: Sequence[Step]) -> list[list[Action]]:
        """Those of each step."""

    def describe(self, field: Field, operation: str, machine: WordMachine) -> Mapping[str, Value]:
        a, b = self.operands(machine, field.count)
        if operation == "select":
            return self.results(machine, list(map(machine.selector(self.mask(machine)), a, b)))
        operands = [a] if operation in UNARY else [b, a] if operation == "subtract_from" else [a, b]
        method = getattr(field, {"square": "multiply", "subtract_from": "subtract"}.get(operation, operation))
        return self.results(machine, method(machine, *map(field.element, operands)).words)


@dataclass(frozen=True)
class InMemory(Convention):
    """The first argument registers point to the result and the operands, and the fourth holds a mask."""

    registers: tuple[str, ...]

    @property
    def scratch(self) -> str:
        return self.registers[3]

    def operands(self, machine: WordMachine, count: int) -> tuple[list[Value], list[Value]]:
        a, b = (words_at(Memory(machine.argument(name), 0), count) for name in self.registers[1:3])
        return a, b

    def mask(self, machine: WordMachine) -> Value:
        return machine.argument(self.scratch)

    def results(self, machine: WordMachine, words: Sequence[Value]) -> Mapping[str, Value]:
        store(machine, words, Memory(machine.argument(self.registers[0]), 0))
        return {}

    def actions(self, steps: Sequence[Step]) -> list[list[Action]]:
        def of(step: Step) -> Iterator[Action]:
            for place, register in zip((step.result, *step.operands), self.registers, strict=False):
                yield Transfer("point", place, (register,))
            if step.operation == "select":
                yield Transfer("load", _MASK, (self.scratch,))
            yield step.operation

        return [list(of(step)) for step in steps]


@dataclass(frozen=True)
class InAccumulator(Convention):
    """The first operand comes in registers, where the result replaces it. One more points to the second operand."""

    accumulator: tuple[str, ...]
    pointer: str
    mask_register: str

    @property
    def scratch(self) -> str:
        return self.pointer

    def operands(self, machine: WordMachine, count: int) -> tuple[list[Value], list[Value]]:
        return list(map(machine.argument, self.accumulator)), words_at(Memory(machine.argument(self.pointer), 0), count)

    def mask(self, machine: WordMachine) -> Value:
        return machine.argument(self.mask_register)

    def results(self, machine: WordMachine, words: Sequence[Value]) -> Mapping[str, Value]:
        return dict(zip(self.accumulator, words, strict=True))

    def actions(self, steps: Sequence[Step]) -> list[list[Action]]:
        held = [None, *(step.result for step in steps)]
        actions = [list(self._step(step, last)) for step, last in zip(steps, held, strict=False)]
        needed = {step.result for step in steps if step.result.pointer == "r"}
        for step, own in zip(reversed(steps), reversed(actions), strict=True):
            is_needed = step.result in needed
            needed = needed - {step.result} | {action.place for action in own if isinstance(action, Transfer)}
            if is_needed:
                own.append(Transfer("store", step.result, self.accumulator))
        return actions

    def _step(self, step: Step, held: Place | None) -> Iterator[Action]:
        operation, operands = step.operation, step.operands
        if operation in _REVERSED and operands[0] != held == operands[1]:
            operation, operands = _REVERSED[operation], operands[::-1]
        if operands[0] != held:
            yield Transfer("load", operands[0], self.accumulator)
        if operation == "select":
            yield Transfer("load", _MASK, (self.mask_register,))
        if operation not in UNARY:
            yield Transfer("point", operands[1], (self.pointer,))
        yield operation

"""The routines that C calls: each saves registers once, and then calls a kernel for each step of a formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from scripts.kernels.core.compiling import finished
from scripts.kernels.core.program import WORD_BYTES, Form, Function, Instruction, Memory, StackAddress, Value
from scripts.kernels.curves.conventions import UNARY, Action, Convention, InMemory, Transfer
from scripts.kernels.curves.formulas import POINTERS, Formula, Place, Step
from scripts.kernels.machines.words import WordMachine


@dataclass(frozen=True)
class Callee:
    name: str
    registers: frozenset[str]
    """All that it may change."""


def single_step(operation: str) -> Formula:
    r, a, b = (Place(pointer, 0) for pointer in POINTERS)
    return Formula(operation, (Step(operation, r, (a,) if operation in UNARY else (a, b), ""),))


class RoutineWriter:
    """Its frame holds the temporaries, and above them the arguments."""

    def __init__(self, machine: WordMachine, convention: Convention, count: int, callees: Mapping[str, Callee]) -> None:
        self._machine, self._convention, self._callees = machine, convention, callees
        self._element_bytes = WORD_BYTES * count
        self._code: list[Instruction[str]] = []
        self._changed = {machine.link_register}
        self._arguments = dict(zip(POINTERS, machine.argument_registers, strict=False))
        self._held = dict(self._arguments)
        """The arguments that are still in their registers."""
        self._temporaries: list[int] = []
        self._saved: dict[str, Memory] = {}

    def formula(self, name: str, formula: Formula) -> Function:
        actions = self._convention.actions(formula.steps)
        places = (action.place for own in actions for action in own if isinstance(action, Transfer))
        self._temporaries = sorted({place.index for place in places if place.pointer == "t"})
        for step, own in zip(formula.steps, actions, strict=True):
            start = len(self._code)
            self._act(own)
            self._code[start].note = step.text
        return self._finished(name)

    def repeated_square(self, name: str) -> Function:
        """The third argument is the count."""
        (actions,) = self._convention.actions(single_step("square").steps)
        machine, scratch, call = self._machine, self._convention.scratch, actions.index("square")
        is_in_memory = isinstance(self._convention, InMemory)
        if not is_in_memory:
            self._act(actions[:call])
        self._held.clear()
        start = len(self._code)
        if is_in_memory:
            self._act(actions[:call])
            self._save(self._arguments["r"], self._slot("a"))
        self._act(["square"])
        self._code[start].label = "1"
        count_down, go_back = machine.count_down_forms()
        self._fetch(scratch, self._slot("b"))
        self._code.append(Instruction(count_down, (scratch,)))
        self._save(scratch, self._slot("b"))
        self._code.append(Instruction(go_back, (), (scratch,)))
        self._act(actions[call + 1 :])
        return self._finished(name)

    def _finished(self, name: str) -> Function:
        body, self._code = self._code, []
        for pointer, place in self._saved.items():
            self._save(self._arguments[pointer], place)
        size_bytes = self._element_bytes * len(self._temporaries) + WORD_BYTES * len(self._saved)
        start, end, frame_bytes = self._machine.frame(size_bytes, frozenset(self._changed))
        return finished(self._machine, name, [*start, *self._code, *body, *end], frame_bytes, frozenset())

    def _slot(self, pointer: str) -> Memory:
        offset = self._element_bytes * len(self._temporaries) + WORD_BYTES * len(self._saved)
        return self._saved.setdefault(pointer, Memory(None, offset))

    def _write(self, form: Form, register: str, reads: tuple[str, ...] = (), place: Memory | None = None) -> None:
        self._code.append(Instruction(form, (register,), reads, place))
        self._changed.add(register)
        self._held = {pointer: name for pointer, name in self._held.items() if name != register}

    def _fetch(self, register: str, place: Memory, *base: str) -> None:
        self._write(self._machine.fetch_form(place), register, base, place)

    def _save(self, register: str, place: Memory, *base: str) -> None:
        self._code.append(Instruction(self._machine.save_form(place), (), (register, *base), place))

    def _act(self, actions: Sequence[Action]) -> None:
        for action in actions:
            if isinstance(action, Transfer):
                self._transfer(action)
            else:
                self._code.append(Instruction(self._machine.call_form(self._callees[action].name)))
                self._changed |= self._callees[action].registers
                self._held.clear()

    def _transfer(self, transfer: Transfer) -> None:
        place, last = transfer.place, transfer.registers[-1]
        base: tuple[str, ...] = ()
        if place.pointer == "t":
            offset = self._element_bytes * self._temporaries.index(place.index)
        else:
            offset = self._element_bytes * place.index
            base = (self._convention.scratch if transfer.kind == "store" else last,)
            if self._held.get(place.pointer) != last:
                self._fetch(base[0], self._slot(place.pointer))
        if transfer.kind != "point":
            move = self._fetch if transfer.kind == "load" else self._save
            for index, register in enumerate(transfer.registers):
                move(register, Memory(Value() if base else None, offset + WORD_BYTES * index), *base)
        elif not base:
            self._write(self._machine.fetch_form(StackAddress(offset)), last)
        elif offset:
            self._write(self._machine.advance_form(offset), last)

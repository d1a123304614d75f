"""From a description to a function."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from scripts.kernels.core.allocation import allocate
from scripts.kernels.core.choices import Choices
from scripts.kernels.core.machine import Machine
from scripts.kernels.core.naming import named
from scripts.kernels.core.program import WORD_BYTES, Function, Instruction, Kind, Memory, Park, Value
from scripts.kernels.core.scheduling import schedule
from scripts.kernels.core.timing import aligned, neighbourly_cycles

SomeMachine = TypeVar("SomeMachine", bound=Machine)
_CYCLES_PER_INSTRUCTION = 0.01
"""Of two equally fast kernels, the search takes the shorter."""


@dataclass(frozen=True)
class Kernel(Generic[SomeMachine]):
    """A function for other assembly to call: it keeps no register."""

    name: str
    machine_type: type[SomeMachine]
    describe: Callable[[SomeMachine], Mapping[str, Value]]
    """Writes its operations, and gives what it leaves in which registers."""

    @property
    def key(self) -> str:
        return f"{self.name} for {self.machine_type.__name__}"

    def body(self, machine: SomeMachine) -> tuple[list[Instruction[str]], int, frozenset[str]]:
        """Its instructions without a frame, the bytes of stack that they need, and the registers that they change."""
        program = machine.finish(self.describe(machine))
        numbered = allocate(machine, program)
        if machine.overlaps_loads:
            numbered = schedule(numbered, len(machine.registers))
        body = named(machine, list(program.arguments), numbered)
        places = [instruction.place for instruction in body]
        stack = [place.offset + WORD_BYTES for place in places if isinstance(place, Memory) and not place.pointer]
        changed = {place.register for place in places if isinstance(place, Park)}
        changed |= {name for instruction in body for name in instruction.writes}
        return body, max((program.reserved_bytes, *stack)), frozenset(changed)

    def compile(self, choices: Choices, *, aligns: bool = True) -> Function:
        machine = self.machine_type(choices)
        body, stack_bytes, changed = self.body(machine)
        loses_link = machine.link_register in changed or any(line.form.kind is Kind.JUMP for line in body)
        kept = {machine.link_register} if loses_link and machine.link_register not in machine.registers else set()
        start, end, frame_bytes = machine.frame(stack_bytes, frozenset(kept))
        return finished(machine, self.name, [*start, *body, *end], frame_bytes, changed, aligns=aligns)

    def cost(self, choices: Choices) -> float:
        function = self.compile(choices, aligns=False)
        return function.cycles + _CYCLES_PER_INSTRUCTION * len(function.instructions)


def finished(
    machine: Machine,
    name: str,
    code: list[Instruction[str]],
    frame_bytes: int,
    changed: frozenset[str],
    *,
    aligns: bool = True,
) -> Function:
    if not machine.overlaps_loads:
        return Function(name, code, frame_bytes, changed, sum(instruction.form.cycles for instruction in code))
    code, stalls = aligned(code) if aligns else (code, 0)
    return Function(name, code, frame_bytes, changed, sum(neighbourly_cycles(code)) + stalls)

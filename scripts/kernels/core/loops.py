"""Functions with loops, put together from straight blocks that hand their values on in named registers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.compiling import Kernel, SomeMachine, finished
from scripts.kernels.core.machine import Machine
from scripts.kernels.core.program import Form, Function, Instruction, Kind


class Block(Kernel[SomeMachine]):
    """A part of a function. All parts share its frame, so each must reserve the same words of it."""

    def compile(self, choices: Choices, *, aligns: bool = True) -> Function:
        machine = self.machine_type(choices)
        return finished(machine, self.name, *self.body(machine), aligns=False)


@dataclass(frozen=True)
class Loop:
    """It repeats while the last comparison in its body finds a difference."""

    body: Sequence["Function | Loop"]


def _blocks(parts: Sequence[Function | Loop]) -> Iterator[Function]:
    for part in parts:
        yield from _blocks(part.body) if isinstance(part, Loop) else (part,)


def _code(parts: Sequence[Function | Loop], depth: int = 1) -> Iterator[Instruction[str]]:
    for part in parts:
        if isinstance(part, Loop):
            first, *rest = _code(part.body, depth + 1)
            assert not first.label
            yield replace(first, label=str(depth))
            yield from rest
            yield Instruction(Form(f"bne.w {depth}b", 2, Kind.JUMP))
        else:
            yield from part.instructions


def joined(name: str, machine: Machine, parts: Sequence[Function | Loop]) -> Function:
    """A function that C may call."""
    blocks = list(_blocks(parts))
    changed = frozenset(register for block in blocks for register in block.registers)
    start, end, frame_bytes = machine.frame(max(block.frame_bytes for block in blocks), changed)
    return finished(machine, name, [*start, *_code(parts), *end], frame_bytes, changed)


def c_head(function: Function, parameters: Sequence[str]) -> str:
    unused = ",".join(f"\n    __attribute__((unused)) {parameter}" for parameter in parameters)
    return f"CS_ASSEMBLY void {function.name}({unused})"

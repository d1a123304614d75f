"""Gives numbered registers their real names, so that calls and the return need few moves."""

from collections.abc import Iterator, Sequence

from scripts.kernels.core.machine import Machine
from scripts.kernels.core.program import Instruction

_NEVER = 1 << 20


def named(machine: Machine, arguments: Sequence[str], code: Sequence[Instruction[int]]) -> list[Instruction[str]]:
    starts = dict.fromkeys(range(len(arguments)), -1)
    ends: dict[int, int] = {}
    wanted: dict[int, str] = {}
    for position, instruction in enumerate(code):
        for number in (*instruction.writes, *instruction.reads):
            starts.setdefault(number, position)
            ends[number] = position
        if instruction.registers:
            wanted |= dict(zip(instruction.reads, instruction.registers, strict=True))
    claims: dict[str, list[int]] = {name: [] for name in machine.registers}
    for number, name in wanted.items():
        claims[name].append(starts[number])

    names = dict(enumerate(arguments))
    busy = {name for number, name in names.items() if number in ends}

    def chosen(number: int, position: int, just_freed: str | None) -> str:
        """Its own if that is free. Otherwise the one that another wants soonest, but only when this is done."""
        if number in wanted and wanted[number] not in busy:
            return wanted[number]

        def rank(name: str) -> tuple[bool, int, bool]:
            claim = min((start for start in claims[name] if start >= position), default=_NEVER)
            is_in_the_way = claim < ends[number]
            return is_in_the_way, -claim if is_in_the_way else claim, name != just_freed

        return min((name for name in machine.registers if name not in busy), key=rank)

    result: list[Instruction[str]] = []
    for position, instruction in enumerate(code):
        reads = tuple(names[number] for number in instruction.reads)
        busy -= {
            names[number]
            for number in instruction.reads
            if ends[number] == position and number not in instruction.writes
        }
        for number in sorted(instruction.writes, key=lambda number: number not in wanted):
            if number not in names:
                names[number] = chosen(number, position, reads[0] if reads else None)
                busy.add(names[number])
        busy -= {names[number] for number in instruction.writes if ends[number] == position}
        if instruction.registers is not None:
            result += _moves(machine, dict(zip(instruction.registers, reads, strict=True)))
            reads = instruction.registers
        writes = tuple(names[number] for number in instruction.writes)
        if instruction.form.text and not (writes == reads and instruction.form == machine.move_form()):
            result.append(Instruction(instruction.form, writes, reads, instruction.place, None, instruction.note))
    return result


def _moves(machine: Machine, sources: dict[str, str]) -> Iterator[Instruction[str]]:
    """Each register gets what its source holds, as if all at once."""
    spare = [name for name in machine.registers if name not in (*sources, *sources.values())]
    while sources := {target: source for target, source in sources.items() if target != source}:
        if ready := [target for target in sources if target not in sources.values()]:
            yield Instruction(machine.move_form(), (ready[0],), (sources.pop(ready[0]),))
            continue
        target, source = next(iter(sources.items()))
        if spare:
            yield Instruction(machine.move_form(), (spare[0],), (source,))
            sources[target] = spare[0]
        else:
            yield from (Instruction(form, (target, source)) for form in machine.swap_forms())
            exchanged = {target: source, source: target}
            sources = {name: exchanged.get(held, held) for name, held in sources.items()}

"""Moves loads and stores to where they overlap, as far as dependences and the number of registers allow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from scripts.kernels.core.program import WORD_BYTES, Form, Instruction, Kind, Memory
from scripts.kernels.core.timing import cycles_after

_PASSES = 2


@dataclass(slots=True)
class _Slot:
    """An instruction, with sets of registers as masks."""

    instruction: Instruction[int]
    reads: int
    writes: int
    memory: int
    live_after: int = 0

    def conflicts_with(self, other: "_Slot") -> bool:
        if self.writes & (other.reads | other.writes) or self.reads & other.writes:
            return True
        return bool(self.memory & other.memory) and not (self.writes and other.writes)


def _slot(instruction: Instruction[int]) -> _Slot:
    place, memory = instruction.place, -1 if instruction.registers is not None else 0
    if isinstance(place, Memory):
        memory = (2 if place.pointer else 1) << 2 * (place.offset // WORD_BYTES)
    reads, writes = (sum(1 << number for number in set(numbers)) for numbers in (instruction.reads, instruction.writes))
    return _Slot(instruction, reads, writes, memory)


def schedule(code: list[Instruction[int]], register_count: int) -> list[Instruction[int]]:
    return _Scheduler(code, register_count).run()


class _Scheduler:
    def __init__(self, code: list[Instruction[int]], register_count: int) -> None:
        start: Instruction[int] = Instruction(Form("", kind=Kind.STACK_STEP), registers=())
        self._slots = [_slot(instruction) for instruction in (start, *code)]
        self._register_count = register_count
        live = 0
        for slot in reversed(self._slots):
            slot.live_after, live = live, live & ~slot.writes | slot.reads

    def run(self) -> list[Instruction[int]]:
        # An early store frees its register for the loads to gather in.
        for index in self._indices(Kind.STORE):
            if places := [place for place in self._places(index, index + 1) if place < index]:
                self._move(index, index + 1, min(places))
        for _ in range(_PASSES):
            for start in self._indices(Kind.LOAD):
                end = start
                while self._kind(end) is Kind.LOAD:
                    end += 1
                if not self._improve(start, end) and end > start + 1:
                    self._improve(start, start + 1)
        for _ in range(_PASSES):
            for index in self._indices(Kind.STORE):
                self._improve(index, index + 1)
        return [slot.instruction for slot in self._slots[1:]]

    def _kind(self, index: int) -> Kind:
        return self._slots[index].instruction.form.kind

    def _indices(self, kind: Kind) -> Iterator[int]:
        return (index for index in range(len(self._slots)) if self._kind(index) is kind)

    def _places(self, start: int, end: int) -> Iterator[int]:
        """The instructions before which those from `start` to before `end` could stand instead."""
        slots, whole = self._slots, replace(self._slots[start])
        for slot in slots[start + 1 : end]:
            whole.reads, whole.writes = whole.reads | slot.reads, whole.writes | slot.writes
            whole.memory |= slot.memory
        for indices, shift in ((range(start - 1, 0, -1), 0), (range(end, len(slots) - 1), 1)):
            for index in indices:
                if slots[index].instruction.registers is not None or whole.conflicts_with(slots[index]):
                    break
                yield index + shift

    def _improve(self, start: int, end: int) -> bool:
        slots = self._slots
        first, last = slots[start].instruction, slots[end - 1].instruction

        def cost_between(left: int, right: int) -> int:
            before, after = slots[left].instruction, slots[right].instruction
            return cycles_after(before, first) + cycles_after(last, after) - cycles_after(before, after)

        now = cost_between(start - 1, end)
        if now <= (0 if first.form.kind is Kind.STORE else 1):
            return False
        options = sorted(
            (cost_between(place - 1, place), abs(place - start), place) for place in self._places(start, end)
        )
        return any(self._move(start, end, place) for cost, _, place in options[:4] if cost < now)

    def _move(self, start: int, end: int, place: int) -> bool:
        """Unless that would take too many registers."""
        slots = self._slots
        low, high = min(start, place), max(end, place)
        order = slots[start:end] + slots[place:start] if place < start else slots[end:place] + slots[start:end]
        live, lives = slots[high - 1].live_after, []
        for slot in reversed(order):
            if (live | slot.writes).bit_count() > self._register_count:
                return False
            lives.append(live)
            live = live & ~slot.writes | slot.reads
        for slot, live_after in zip(reversed(order), lives, strict=True):
            slot.live_after = live_after
        slots[low:high] = order
        return True

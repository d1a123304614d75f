"""Decides which values are in registers when. The one to leave is that whose next use is furthest away."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count

from scripts.kernels.core.machine import Machine
from scripts.kernels.core.program import WORD_BYTES, Home, Instruction, Memory, Operation, Park, Program, Value

_NEVER = 1 << 20


def allocate(machine: Machine, program: Program) -> list[Instruction[int]]:
    """The arguments are in the first registers. Never more are live than the machine has."""
    return _Allocator(machine, program).run()


class _Allocator:
    def __init__(self, machine: Machine, program: Program) -> None:
        self._machine, self._program, self._choices = machine, program, machine.choices
        self._numbers = count()
        self._resident = {value: next(self._numbers) for value in program.arguments.values()}
        self._spilled: dict[Value, Memory | Park] = {}
        self._code: list[Instruction[int]] = []
        self._position = 0
        self._calls = [position for position, operation in enumerate(program.operations[:-1]) if operation.registers]
        self._uses: dict[Value, list[int]] = defaultdict(list)
        for position, operation in reversed(list(enumerate(program.operations))):
            for value in dict.fromkeys(operation.operands):
                self._uses[value].append(position)
        self._pointed_to: dict[Value, list[Value]] = defaultdict(list)
        for value in self._uses:
            if isinstance(value.home, Memory) and value.home.pointer:
                self._pointed_to[value.home.pointer].append(value)
        self._free_parks = list(machine.parks)
        self._parks_at_first = self._choices.of("parks", (True, False)) if machine.parks else False
        self._clean_weight = self._choices.of("clean", (1, 1.5, 3))

    def run(self) -> list[Instruction[int]]:
        self._release(list(self._resident))
        for position, operation in enumerate(self._program.operations):
            self._position, start = position, len(self._code)
            self._place(operation)
            if operation.note and len(self._code) > start:
                self._code[start].note = operation.note
        return self._without_unread_spills()

    def _place(self, operation: Operation) -> None:
        operands, tied = list(operation.operands), operation.tied
        if operation.commutes:
            operands.sort(key=self._use_after_this, reverse=True)
            if self._outlasts_this(operands[0]) and self._choices.detail(f"commute {self._position}"):
                operands.reverse()
        locked = list(operands)
        for value in operands[tied:]:
            self._bring(value, locked)
        reads = [self._resident[value] for value in operands[tied:]]
        for index in reversed(range(tied)):
            register = self._expendable(operands[index], locked, is_needed_again=operands[index] in operands[:index])
            self._resident[operation.results[index]] = register
            locked.append(operation.results[index])
            reads.insert(0, register)

        for value in dict.fromkeys(operands):
            self._uses[value].pop()
        self._release(operands)
        if operation.registers is not None:
            for value in list(self._resident):
                self._evict(value)
        for result in operation.results[tied:]:
            self._make_room(operation.results)
            self._resident[result] = next(self._numbers)
        if operation.form:
            writes = tuple(self._resident[result] for result in operation.results)
            self._code.append(
                Instruction(operation.form, writes, tuple(reads), operation.stores_to, operation.registers)
            )
        self._release(operation.results)

    def _home(self, value: Value) -> Home | None:
        return self._spilled.get(value) or value.home

    def _is_live(self, value: Value) -> bool:
        return bool(self._uses[value]) or any(self._uses[word] for word in self._pointed_to.get(value, ()))

    def _outlasts_this(self, value: Value) -> bool:
        return len(self._uses[value]) > 1 or any(self._uses[word] for word in self._pointed_to.get(value, ()))

    def _use_after_this(self, value: Value) -> int:
        return self._uses[value][-2] if len(self._uses[value]) > 1 else _NEVER

    def _next_use(self, value: Value) -> int:
        uses = self._uses[value]
        soonest = uses[-1] if uses else _NEVER
        for word in self._pointed_to.get(value, ()):
            if self._uses[word] and word not in self._resident:
                soonest = min(soonest, self._uses[word][-1])
        return soonest

    def _distance(self, value: Value, position: int) -> float:
        return (position - self._position) * (self._clean_weight if self._home(value) else 1)

    def _victims(self, locked: Collection[Value]) -> list[tuple[float, Value]]:
        found = [
            (self._distance(value, self._next_use(value)), value) for value in self._resident if value not in locked
        ]
        return sorted(found, key=lambda victim: -victim[0])

    def _make_room(self, locked: Collection[Value]) -> None:
        if len(self._resident) >= len(self._machine.registers):
            victims = self._victims(locked)
            rank = self._choices.detail(f"evict {self._position}", 3)
            self._evict(victims[min(rank, len(victims) - 1)][1])

    def _evict(self, value: Value) -> None:
        register = self._resident.pop(value)
        if not self._home(value):
            place = self._spilled[value] = self._spill_place(value)
            self._code.append(Instruction(self._machine.save_form(place), (), (register,), place))

    def _spill_place(self, value: Value) -> Memory | Park:
        words = (value, *self._pointed_to.get(value, ()))
        last_use = max(self._uses[word][0] for word in words if self._uses[word])
        may_park = self._free_parks and not any(self._position <= call < last_use for call in self._calls)
        if may_park and self._parks_at_first != self._choices.detail(f"park {last_use}"):
            return Park(self._free_parks.pop(0))
        taken = {place.offset for place in self._spilled.values() if isinstance(place, Memory)}
        return Memory(None, next(slot for slot in count(self._program.reserved_bytes, WORD_BYTES) if slot not in taken))

    def _fetch(self, value: Value, locked: Collection[Value]) -> int:
        home = self._home(value)
        assert home, "a value is used before it is set"
        reads: tuple[int, ...] = ()
        if isinstance(home, Memory) and home.pointer:
            self._bring(home.pointer, locked)
            reads = (self._resident[home.pointer],)
        self._make_room(locked)
        register = next(self._numbers)
        place = home if isinstance(home, Memory | Park) else None
        self._code.append(Instruction(self._machine.fetch_form(home), (register,), reads, place))
        return register

    def _bring(self, value: Value, locked: Collection[Value]) -> None:
        if value not in self._resident:
            self._resident[value] = self._fetch(value, locked)

    def _expendable(self, value: Value, locked: Collection[Value], *, is_needed_again: bool) -> int:
        """A register with the value, which the operation may overwrite."""
        if value not in self._resident:
            return self._fetch(value, locked)
        if not is_needed_again and not self._outlasts_this(value):
            return self._resident.pop(value)
        register = self._resident[value]
        if not is_needed_again and len(self._resident) >= len(self._machine.registers) and len(self._uses[value]) > 1:
            victims = self._victims(locked)
            if not victims or self._distance(value, self._use_after_this(value)) >= victims[0][0]:
                self._evict(value)
                return register
        self._make_room(locked)
        copy = next(self._numbers)
        self._code.append(Instruction(self._machine.move_form(), (copy,), (register,)))
        return copy

    def _release(self, values: Collection[Value]) -> None:
        pointers = (value.home.pointer for value in values if isinstance(value.home, Memory) and value.home.pointer)
        for value in (*values, *pointers):
            if not self._is_live(value):
                self._resident.pop(value, None)
                if isinstance(place := self._spilled.pop(value, None), Park):
                    self._free_parks = [
                        park for park in self._machine.parks if park in (*self._free_parks, place.register)
                    ]

    def _without_unread_spills(self) -> list[Instruction[int]]:
        """A pointer is saved in case one of its words must be fetched again."""
        kept, read = [], set()
        for instruction in reversed(self._code):
            place = instruction.place
            if isinstance(place, Park) or (
                place and not place.pointer and place.offset >= self._program.reserved_bytes
            ):
                if instruction.writes:
                    read.add(place)
                elif place in read:
                    read.remove(place)
                else:
                    continue
            kept.append(instruction)
        return kept[::-1]

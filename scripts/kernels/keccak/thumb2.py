"""Rounds in Thumb-2, with no instruction for a rotation.

A word is rotated only as the second operand of the next instruction that uses it, as in Becker and Kannwischer,
"Hybrid scalar/vector implementations of Keccak and SPHINCS+ on AArch64". The columns' parities are summed while the
results are still in registers.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce

from scripts.kernels.core.program import WORD_BITS, WORD_BYTES, Memory, Value
from scripts.kernels.keccak.constants import ROUNDS
from scripts.kernels.keccak.layouts import (
    COLUMNS,
    LAYOUTS,
    PAIR_BYTES,
    PERIOD,
    ROWS,
    Column,
    Row,
    effect_sources,
    row_sources,
)
from scripts.kernels.machines.looping import Looping

_STATE = "r0"
_CONSTANTS, _END = range(2)
_PARITY_REGISTERS = dict(zip(COLUMNS, Looping.registers[1:], strict=False))


@dataclass(frozen=True)
class _Word:
    value: Value
    deferred: int = 0
    """It is yet to be rotated to the left by so many bits."""


def _logic(machine: Looping, mnemonic: str, a: _Word, b: _Word) -> _Word:
    bits = (a.deferred - b.deferred) % WORD_BITS
    return _Word(machine.compute(f"{mnemonic}, ror #{bits}" if bits else mnemonic, a.value, b.value), a.deferred)


def _sum(machine: Looping, terms: list[_Word], deferred: int | None) -> _Word:
    """It lacks that rotation if any of its terms does."""

    def add(a: _Word, b: _Word) -> _Word:
        return _logic(machine, "eor", *((b, a) if b.deferred == deferred else (a, b)))

    return reduce(add, terms)


def start(machine: Looping) -> dict[str, Value]:
    """Of a function of the state and the interleaved round constants."""
    state, constants, layout = machine.argument(_STATE), machine.argument("r1"), LAYOUTS[0]
    machine.store(constants, machine.variable(_CONSTANTS))
    machine.store(machine.plus(constants, ROUNDS * PAIR_BYTES), machine.variable(_END))
    results = {_STATE: state}
    for (x, part), register in _PARITY_REGISTERS.items():
        positions = [(x, y, part) for y in range(5)]
        terms = [_Word(Value(home=Memory(state, layout.offsets[at])), layout.deferred[at]) for at in positions]
        results[register] = _sum(machine, terms, layout.parity_deferred((x, part))).value
    return results


def one_round(number: int, machine: Looping) -> dict[str, Value]:
    return _Round(machine, number).describe()


class _Round:
    def __init__(self, machine: Looping, number: int) -> None:
        self._machine, self._choices, self._number = machine, machine.choices, number
        self._before, self._after = LAYOUTS[number], LAYOUTS[number + 1]
        self._is_last = number == PERIOD - 1
        self._state = machine.argument(_STATE)
        self._end, self._constants = (Value(home=machine.variable(variable)) for variable in (_END, _CONSTANTS))
        self._parity_terms: dict[Column, list[_Word]] = {column: [] for column in COLUMNS}

    def describe(self) -> dict[str, Value]:
        machine, rows = self._machine, list(ROWS)
        machine.note(f"Round {self._number} of {PERIOD}: the effect of each column.")
        effects = self._effects()
        for index in range(len(rows) - 1):
            other = index + self._choices.detail(f"row {index}", len(rows) - index)
            rows[index], rows[other] = rows[other], rows[index]
        for index, row in enumerate(rows):
            machine.note(f"Row {row[0]}, {('even', 'odd')[row[1]]} bits.")
            self._chi(row, self._theta(row, effects, rows[index - 1], rows[(index + 1) % len(rows)]))
        parities = {_PARITY_REGISTERS[column]: self._parity(column).value for column in COLUMNS}
        if self._is_last:
            following = machine.plus(self._constants, PERIOD * PAIR_BYTES)
            machine.store(following, machine.variable(_CONSTANTS))
            machine.compare(following, self._end)
        return {_STATE: self._state, **parities}

    def _effects(self) -> dict[Column, _Word]:
        machine, effects = self._machine, {}
        parities = {
            column: _Word(machine.argument(register), self._before.parity_deferred(column))
            for column, register in _PARITY_REGISTERS.items()
        }
        first = self._choices.detail("first effect", len(COLUMNS))
        for column in COLUMNS[first:] + COLUMNS[:first]:
            left, right, bits = effect_sources(column)
            rotated = _Word(parities[right].value, parities[right].deferred + bits)
            effect = _logic(machine, "eor", parities[left], rotated)
            if self._is_last and effect.deferred:
                effect = _Word(machine.compute(f"ror, #{WORD_BITS - effect.deferred}", effect.value))
            effects[column] = effect
        return effects

    def _theta(self, row: Row, effects: Mapping[Column, _Word], last: Row, following: Row) -> list[_Word]:
        """With rho and pi. It starts with the effects that the last row used, and ends with those of the next."""
        machine, sources = self._machine, row_sources(row)

        def rank(x: int) -> int:
            column = sources[x][0][::2]
            was_used, will_be_used = (
                column in [at[::2] for at, _ in row_sources(other)] for other in (last, following)
            )
            return will_be_used - 2 * was_used

        order = sorted(range(5), key=rank)
        words = {x: Value(home=Memory(self._state, self._before.offsets[sources[x][0]])) for x in order}
        for x in order[: 5 - self._choices.detail(f"late loads {row}", 4)]:
            words[x] = machine.fetched(words[x])
        moved = {}
        for x in order:
            position, bits = sources[x]
            word = _logic(machine, "eor", effects[position[::2]], _Word(words[x], self._before.deferred[position]))
            moved[x] = _Word(word.value, (word.deferred + bits) % WORD_BITS)
        return [moved[x] for x in range(5)]

    def _chi(self, row: Row, b: list[_Word]) -> None:
        """With iota."""
        machine, (y, part) = self._machine, row
        first = self._choices.detail(f"first result {row}", 5)
        for x in (*range(first, 5), *range(first)):
            word = _logic(machine, "eor", b[x], _logic(machine, "bic", b[(x + 2) % 5], b[(x + 1) % 5]))
            if x == y == 0:
                constant = Memory(self._constants, PAIR_BYTES * self._number + WORD_BYTES * part)
                word = _logic(machine, "eor", word, _Word(Value(home=constant)))
            assert word.deferred == self._after.deferred[x, y, part]
            place = Memory(self._state, self._after.offsets[x, y, part])
            machine.store(word.value, place)
            word.value.home = place
            self._parity_terms[x, part].append(word)
            if not self._choices.detail(f"sum later {x} {part}"):
                self._parity_terms[x, part] = [self._parity((x, part))]

    def _parity(self, column: Column) -> _Word:
        return _sum(self._machine, self._parity_terms[column][::-1], self._after.parity_deferred(column))

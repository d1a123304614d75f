"""Products of blocks of four words, on a multiplier that gives 32 bits.

A product of two halves is a whole word. Those of two low or two high halves line up with the result's words, and the
others lie half a word off. Each kind is summed along plain chains of carries, and the second is shifted only once.
"""

from collections.abc import Sequence

from scripts.kernels.core.program import WORD_BITS, WORD_BYTES, Memory, Value
from scripts.kernels.machines.words import HALF_BITS, Carry, WordMachine
from scripts.kernels.numbers.chains import chain, store

BLOCK_WORDS = 4
_HALF_BYTES = WORD_BYTES // 2


def _halves(pointer: Value) -> tuple[list[Value], list[Value]]:
    offsets = range(0, WORD_BYTES * BLOCK_WORDS, _HALF_BYTES)
    halves = [Value((1 << HALF_BITS) - 1, Memory(pointer, offset, _HALF_BYTES)) for offset in offsets]
    return halves[::2], halves[1::2]


class _Window:
    """A sum whose low words leave one by one."""

    def __init__(self, machine: WordMachine) -> None:
        self._machine = machine
        self._words: dict[int, Value] = {}
        self._carry: Carry | None = None
        self._shifted_out: Value | None = None

    def add_row(self, column: int, x: Value, others: Sequence[Value]) -> None:
        """It takes up the carry of the word that left last."""
        machine, words = self._machine, self._words
        pending = list(others)
        while pending or self._carry:
            term = machine.multiply_low(pending.pop(0), x) if pending else machine.zero
            words[column], self._carry = machine.add(words.get(column, machine.zero), term, self._carry)
            column += 1

    def take(self, column: int) -> Value:
        return self._words.pop(column, self._machine.zero)

    def take_plus(self, column: int, addend: Value, *, wraps: bool) -> Value:
        word, self._carry = self._machine.add(self.take(column), addend, self._carry, wraps=wraps)
        return word

    def take_shifted(self, column: int, bits: int) -> Value:
        """That word of the sum times 2^bits."""
        machine, word, below = self._machine, self.take(column), self._shifted_out
        if below is None:
            shifted = machine.shift("left", word, bits)
        else:
            shifted = below if word is machine.zero else machine.logic_shifted("or", below, "left", word, bits)
        if word.bound >> WORD_BITS - bits:
            self._shifted_out = machine.shift("right", word, WORD_BITS - bits)
        return shifted


def block_product(machine: WordMachine) -> dict[str, Value]:
    """Its arguments point to the result, which overlaps nothing, and to the two factors."""
    result, a, b = map(machine.argument, machine.argument_registers[:3])
    a_low, a_high = _halves(a)
    b_low, b_high = ([machine.fetched(half) for half in halves] for halves in _halves(b))
    machine.note("Low halves times high halves.")
    window, crossed = _Window(machine), []
    for column in range(2 * BLOCK_WORDS):
        if column < BLOCK_WORDS:
            window.add_row(column, a_low[column], b_high)
            window.add_row(column, a_high[column], b_low)
        crossed.append(window.take_shifted(column, HALF_BITS))

    machine.note("Low times low, and high times high.")
    a_low, a_high = _halves(a)
    window, words = _Window(machine), []
    for column, addend in enumerate(crossed):
        if column < BLOCK_WORDS:
            window.add_row(column, a_low[column], b_low)
        if 0 < column <= BLOCK_WORDS:
            window.add_row(column, a_high[column - 1], b_high)
        words.append(window.take_plus(column, addend, wraps=column == len(crossed) - 1))
    store(machine, words, Memory(result, 0), may_overwrite_operands=False)
    return {}


def block_square(machine: WordMachine) -> dict[str, Value]:
    result, a = map(machine.argument, machine.argument_registers[:2])
    low, high = _halves(a)
    high = [machine.fetched(half) for half in high]
    machine.note("Twice the low halves times the high halves.")
    window, crossed = _Window(machine), []
    for column in range(2 * BLOCK_WORDS):
        if column < BLOCK_WORDS:
            window.add_row(column, low[column], high)
        crossed.append(window.take_shifted(column, HALF_BITS + 1))

    machine.note("Twice the other products of different halves, and then the squares.")
    window = _Window(machine)
    for index in range(BLOCK_WORDS - 1):
        window.add_row(2 * index + 1, low[index], low[index + 1 :])
        window.add_row(2 * index + 2, high[index], high[index + 1 :])
    once = [window.take(column) for column in range(2 * BLOCK_WORDS)]
    twice, _ = chain(machine, once, once, wraps=True)
    squared, carry = [], None
    for column, word in enumerate(twice):
        half = (low, high)[column % 2][column // 2]
        word, carry = machine.add(word, machine.multiply_low(half, half), carry, wraps=column == len(twice) - 1)
        squared.append(word)
    store(machine, chain(machine, squared, crossed, wraps=True)[0], Memory(result, 0), may_overwrite_operands=False)
    return {}

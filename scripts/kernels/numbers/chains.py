"""Numbers with a known range, and sums along one chain of carries."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from scripts.kernels.core.program import WORD_BITS, WORD_BYTES, WORD_MAX, BoundError, Memory, Value
from scripts.kernels.machines.words import Carry, WordMachine


@dataclass(frozen=True)
class Number:
    """Its words hold all of it, in two's complement if it can be negative. It refuses a range that they cannot."""

    words: Sequence[Value]
    highest: int
    lowest: int = 0

    def __post_init__(self) -> None:
        limit = 1 << WORD_BITS * len(self.words) - (1 if self.lowest < 0 else 0)
        if self.highest >= limit or self.lowest < -limit:
            raise BoundError(
                f"{len(self.words)} words cannot hold every number from {self.lowest:#x} to {self.highest:#x}."
            )

    @property
    def place(self) -> Memory:
        assert isinstance(self.words[0].home, Memory)
        return self.words[0].home

    def part(self, start: int, count: int) -> "Number":
        return any_number(self.words[start : start + count])


def any_number(words: Sequence[Value]) -> Number:
    return Number(words, sum(word.bound << WORD_BITS * index for index, word in enumerate(words)))


def places_from(start: Memory, count: int) -> list[Memory]:
    return [Memory(start.pointer, start.offset + WORD_BYTES * index) for index in range(count)]


def words_at(start: Memory, count: int) -> list[Value]:
    return [Value(home=place) for place in places_from(start, count)]


def store(machine: WordMachine, words: Sequence[Value], start: Memory, *, may_overwrite_operands: bool = True) -> None:
    for word, place in zip(words, places_from(start, len(words)), strict=True):
        machine.store(word, place, may_overwrite_operands=may_overwrite_operands)


def word_of(number: int, index: int) -> int:
    return number >> WORD_BITS * index & WORD_MAX


def constant(machine: WordMachine, number: int, count: int) -> Number:
    return Number([machine.constant(word_of(number, index)) for index in range(count)], number, number)


def chain(
    machine: WordMachine, a: Sequence[Value], b: Sequence[Value], *, subtracts: bool = False, wraps: bool = False
) -> tuple[list[Value], Carry | None]:
    step, words, carry = machine.subtract if subtracts else machine.add, [], None
    pairs = list(zip_longest(a, b, fillvalue=machine.zero))
    for index, (x, y) in enumerate(pairs, 1):
        word, carry = step(x, y, carry, wraps=wraps and index == len(pairs))
        words.append(word)
    return words, carry


def _extended(machine: WordMachine, a: Number, count: int) -> list[Value]:
    assert a.lowest >= 0 or len(a.words) == count
    return [*a.words, *[machine.zero] * (count - len(a.words))]


def add(machine: WordMachine, a: Number, b: Number, count: int) -> Number:
    words, _ = chain(machine, _extended(machine, a, count), _extended(machine, b, count), wraps=True)
    return Number(words, a.highest + b.highest, a.lowest + b.lowest)


def subtract(machine: WordMachine, a: Number, b: Number, count: int) -> Number:
    words, _ = chain(machine, _extended(machine, a, count), _extended(machine, b, count), subtracts=True, wraps=True)
    return Number(words, a.highest - b.lowest, a.lowest - b.highest)


def masked(machine: WordMachine, number: int, count: int, mask: Value) -> list[Value]:
    """The constant if the mask is all ones, and zero if that is zero."""
    made = {0: machine.zero, WORD_MAX: mask}
    words = [word_of(number, index) for index in range(count)]
    for word in words:
        if word == WORD_MAX - 1 and word not in made:
            made[word] = machine.shift("left", mask, 1)
        elif word not in made:
            made[word] = machine.logic("and", mask, machine.constant(word))
    return [made[word] for word in words]


def reduced(machine: WordMachine, a: Number, modulus: int) -> Number:
    """Adds the modulus if the number is negative. Its top word is then all ones, and otherwise zero."""
    *words, sign = a.words
    if a.lowest < -modulus or a.highest >= modulus or modulus >> WORD_BITS * len(words):
        raise BoundError("One addition of the modulus may not be enough.")
    machine.note("Add the modulus if that is negative.")
    return Number(chain(machine, words, masked(machine, modulus, len(words), sign), wraps=True)[0], modulus - 1)


def distance(machine: WordMachine, a: Number, b: Number) -> tuple[Number, Value]:
    """|a - b|, and a mask that is all ones if b is the larger."""
    *words, sign = subtract(machine, a, b, len(a.words) + 1).words
    flipped = [machine.logic("xor", word, sign) for word in words]
    if machine.has_carry_flag:
        return any_number(chain(machine, flipped, [sign] * len(words), subtracts=True, wraps=True)[0]), sign
    return any_number(chain(machine, flipped, [machine.shift("right", sign, WORD_BITS - 1)], wraps=True)[0]), sign

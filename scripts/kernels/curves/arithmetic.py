"""The fields' operations, described once for all back ends. They give what field/field.h promises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from scripts.kernels.core.program import WORD_BITS, WORD_MAX, Value
from scripts.kernels.machines.words import WordMachine
from scripts.kernels.numbers import chains
from scripts.kernels.numbers.chains import Number
from scripts.kernels.numbers.columns import Columns
from scripts.kernels.numbers.halves import BLOCK_WORDS
from scripts.kernels.numbers.karatsuba import add_karatsuba, called_product, inline_product
from scripts.kernels.numbers.products import add_product, add_square

_TOP_BIT = WORD_BITS - 1


def block_kernel_name(machine_type: type[WordMachine], factors: int) -> str:
    return f"csi_{machine_type.__name__.lower()}_block_{'product' if factors == 2 else 'square'}"


def _add_product(columns: Columns, factors: Sequence[Number], *, feeds_back: bool) -> None:
    machine = columns.machine
    if not machine.multiplies_long:
        add_karatsuba(
            columns, factors, BLOCK_WORDS, partial(called_product, block_kernel_name(type(machine), len(factors)))
        )
    elif len(factors) == 1:
        add_square(columns, factors[0], feeds_back=feeds_back)
    elif not machine.has_umaal and machine.choices.of("karatsuba", (True, False)):
        add_karatsuba(columns, factors, len(factors[0].words) // 2, inline_product)
    else:
        add_product(columns, factors[0], factors[1], feeds_back=feeds_back)
    machine.note("Reduce.")


@dataclass(frozen=True)
class MontgomeryField:
    """Modulo a prime that is -1 modulo 2^32. Elements are below it."""

    count: int
    digits: Mapping[int, int]
    """Those of the prime + 1 in the base 2^32, by place. Each is 1 or -1."""

    @property
    def prime(self) -> int:
        return sum(digit << WORD_BITS * place for place, digit in self.digits.items()) - 1

    def element(self, words: Sequence[Value]) -> Number:
        return Number(words, self.prime - 1)

    def multiply(self, machine: WordMachine, *factors: Number) -> Number:
        """The first of two factors may be any number. The prime is taken off once, so that one addition ends it."""
        if len(factors) == 2:
            factors = chains.any_number(factors[0].words), factors[1]
        radix, digits = 1 << WORD_BITS * self.count, dict(self.digits)
        # With UMAAL, a digit of -1 below one of 1 is a single multiplication by 2^32 - 1.
        for place in self.digits:
            if machine.has_umaal and (digits.get(place), digits.get(place + 1)) == (-1, 1):
                digits[place] = WORD_MAX
                del digits[place + 1]
        columns = Columns(machine, 2 * self.count + 1)
        # A word is subtracted by adding its complement, which adds 2^32 - 1 too much.
        excess = sum((radix - 1) << WORD_BITS * place for place, digit in digits.items() if digit < 0)
        columns.constant = -self.prime * radix - excess
        columns.widen((radix - 1) * (self.prime + 1) - self.prime * radix, -self.prime * radix)

        def add_multiple(column: int, quotient: Value) -> None:
            for place, digit in digits.items() if column < self.count else ():
                if digit == 1:
                    columns.add(column + place, quotient, is_shared=True)
                elif digit == -1:
                    columns.add_later(column + place, partial(machine.invert, quotient))
                else:
                    columns.add_product_later(column + place, quotient, machine.constant(digit))

        columns.when_settled = add_multiple
        _add_product(columns, factors, feeds_back=True)
        return chains.reduced(machine, columns.number(dropped=self.count), self.prime)

    def add(self, machine: WordMachine, a: Number, b: Number) -> Number:
        total, prime = chains.add(machine, a, b, self.count + 1), chains.constant(machine, self.prime, self.count)
        return chains.reduced(machine, chains.subtract(machine, total, prime, self.count + 1), self.prime)

    def subtract(self, machine: WordMachine, a: Number, b: Number) -> Number:
        return chains.reduced(machine, chains.subtract(machine, a, b, self.count + 1), self.prime)

    def halve(self, machine: WordMachine, a: Number) -> Number:
        is_odd = machine.shift("signed", machine.shift("left", a.words[0], _TOP_BIT), _TOP_BIT)
        words, carry = chains.chain(machine, a.words, chains.masked(machine, self.prime, self.count, is_odd))
        return Number(machine.halved(words, carry), (a.highest + self.prime) // 2)


@dataclass(frozen=True)
class Field25519:
    """Any number of eight words is an element."""

    count: int = 8

    def element(self, words: Sequence[Value]) -> Number:
        return chains.any_number(words)

    def _folded(self, machine: WordMachine, a: Number, factor: int, b: Number) -> Number:
        """a + factor b. The top word comes first, so that its bits from 255 up can join the only pass."""
        top = self.count - 1
        if factor == 1 and not machine.has_umaal:
            low, high = chains.add(machine, a.part(top, 1), b.part(top, 1), 2).words
        else:
            low, high = machine.multiply_add(b.words[top], machine.constant(factor), [a.words[top]])
        both = chains.any_number([low, high])
        excess = chains.add(machine, both, both, 2).words
        columns = Columns(machine, self.count)
        columns.add(0, wrapped := machine.multiply_low(excess[1], machine.constant(19)))
        columns.add(top, rest := machine.shift("right", excess[0], 1))
        columns.widen(
            wrapped.bound + (rest.bound << WORD_BITS * top) + a.part(0, top).highest + factor * b.part(0, top).highest
        )
        for column in range(top):
            columns.add(column, a.words[column])
            if factor == 1:
                columns.add(column, b.words[column], is_shared=True)
            else:
                columns.add_product_later(column, b.words[column], machine.constant(factor))
        return columns.number()

    def multiply(self, machine: WordMachine, *factors: Number) -> Number:
        columns = Columns(machine, 2 * self.count)
        _add_product(columns, factors, feeds_back=False)
        product = columns.number()
        return self._folded(machine, product.part(0, self.count), 38, product.part(self.count, self.count))

    def add(self, machine: WordMachine, a: Number, b: Number) -> Number:
        return self._folded(machine, a, 1, b)

    def add_a24(self, machine: WordMachine, a: Number, b: Number) -> Number:
        return self._folded(machine, b, 121665, a)

    def subtract(self, machine: WordMachine, a: Number, b: Number) -> Number:
        """Setting bit 255 adds 19 unless it was set, and the borrow adds 38. So large a number can then spare them."""
        *words, top, borrowed = chains.subtract(machine, a, b, self.count + 1).words
        for_bit = machine.logic_shifted("and", machine.constant(19), "signed", machine.invert(top), _TOP_BIT)
        added = machine.add_small(for_bit, machine.logic("and", borrowed, machine.constant(38)))
        large = Number([*words, machine.logic("or", top, machine.constant(1 << _TOP_BIT))], 2**256 - 1, 2**255)
        return chains.subtract(machine, large, chains.any_number([added]), self.count)


Field = MontgomeryField | Field25519
FIELDS: dict[str, Field] = {
    "p25519": Field25519(),
    "p256": MontgomeryField(8, {3: 1, 6: 1, 7: -1, 8: 1}),
    "p384": MontgomeryField(12, {1: 1, 3: -1, 4: -1, 12: 1}),
}

"""Arithmetic on words, as every back end offers it. Each result has a bound, and each carry must be used."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.machine import Machine
from scripts.kernels.core.program import WORD_BITS, WORD_MAX, BoundError, Constant, Form, Program, Value

Logic = Literal["and", "or", "xor"]
Shift = Literal["left", "right", "signed"]
HALF_BITS = WORD_BITS // 2


@dataclass(eq=False, frozen=True)
class Carry:
    """Or a borrow."""

    word: Value | None = None
    """None if it is in the flag."""


def logic_bound(operation: Logic, a: int, b: int) -> int:
    return min(a, b) if operation == "and" else (1 << max(a, b).bit_length()) - 1


def shift_bound(direction: Shift, bound: int, bits: int) -> int:
    return {"left": min(bound << bits, WORD_MAX), "right": bound >> bits, "signed": WORD_MAX}[direction]


class WordMachine(Machine):
    has_carry_flag: ClassVar[bool]
    multiplies_long: ClassVar[bool] = False
    has_umaal: ClassVar[bool] = False

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self._constants: dict[int, Value] = {}
        self._unused_carries: set[Carry] = set()
        self.zero = self.constant(0)

    @abstractmethod
    def _add(self, a: Value, b: Value, carry: Carry | None, bound: int, keeps_carry: bool) -> tuple[Value, Carry]: ...

    @abstractmethod
    def _subtract(self, a: Value, b: Value, borrow: Carry | None, keeps_borrow: bool) -> tuple[Value, Carry]: ...

    @abstractmethod
    def _logic(self, operation: Logic, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def _shift(self, direction: Shift, a: Value, bits: int) -> Value: ...

    @abstractmethod
    def invert(self, a: Value) -> Value: ...

    @abstractmethod
    def multiply_low(self, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def advance_form(self, offset: int) -> Form:
        """Adds to a pointer."""

    @abstractmethod
    def count_down_forms(self) -> tuple[Form, Form]:
        """One takes 1 from a register. The other goes back to the label 1 unless that left zero."""

    def constant(self, number: int) -> Value:
        return self._constants.setdefault(number, Value(number, Constant(number)))

    def add(self, a: Value, b: Value, carry: Carry | None = None, *, wraps: bool = False) -> tuple[Value, Carry | None]:
        """The carry is None if the bounds rule one out, or if the caller has shown that the sum may wrap."""
        a, b = (b, a) if a.constant is not None else (a, b)
        if b is self.zero and not carry:
            return a, None
        bound = a.bound + b.bound + self._use(carry)
        keeps_carry = bound > WORD_MAX and not wraps
        total, out = self._add(a, b, carry, min(bound, WORD_MAX), keeps_carry)
        return total, self._made(out) if keeps_carry else None

    def subtract(
        self, a: Value, b: Value, borrow: Carry | None = None, *, wraps: bool = False
    ) -> tuple[Value, Carry | None]:
        if b is self.zero and not borrow:
            return a, None
        self._use(borrow)
        difference, out = self._subtract(a, b, borrow, not wraps)
        return difference, None if wraps else self._made(out)

    def add_small(self, a: Value, b: Value, carry: Carry | None = None) -> Value:
        total, out = self.add(a, b, carry)
        if out:
            raise BoundError(f"The sum of words up to {a.bound:#x} and {b.bound:#x} may carry.")
        return total

    def logic(self, operation: Logic, a: Value, b: Value) -> Value:
        result = self._logic(operation, a, b)
        result.bound = logic_bound(operation, a.bound, b.bound)
        return result

    def shift(self, direction: Shift, a: Value, bits: int) -> Value:
        result = self._shift(direction, a, bits)
        result.bound = shift_bound(direction, a.bound, bits)
        return result

    def low_bits(self, a: Value, bits: int) -> Value:
        return self.shift("right", self.shift("left", a, WORD_BITS - bits), WORD_BITS - bits)

    def logic_shifted(self, operation: Logic, a: Value, direction: Shift, b: Value, bits: int) -> Value:
        return self.logic(operation, a, self.shift(direction, b, bits))

    def halved(self, words: Sequence[Value], carry: Carry | None) -> list[Value]:
        """The number with the carry above it, shifted right by a bit."""
        above = [*words[1:], self.add_small(self.zero, self.zero, carry)]
        return [
            self.logic_shifted("or", self.shift("right", word, 1), "left", higher, WORD_BITS - 1)
            for word, higher in zip(words, above, strict=True)
        ]

    def selector(self, mask: Value) -> Callable[[Value, Value], Value]:
        """Gives its first operand if the mask is all ones, and its second if that is zero."""
        return lambda a, b: self.logic("xor", self.logic("and", self.logic("xor", a, b), mask), b)

    def multiply_add(self, x: Value, y: Value, addends: Sequence[Value] = ()) -> tuple[Value, Value]:
        """The low and the high word of x y and up to two more words."""
        bound = x.bound * y.bound + sum(addend.bound for addend in addends)
        if bound >> 2 * WORD_BITS:
            raise BoundError("A product and its addends may not fit two words.")
        low, high = self._multiply_add(x, y, addends)
        high.bound = bound >> WORD_BITS
        return low, high

    def _multiply_add(self, x: Value, y: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        """With only a short multiplier, y must be a constant below 2^17."""
        extra, rest = divmod(y.bound, 1 << HALF_BITS)
        assert extra <= 1
        factor = self.constant(rest) if extra else y
        x_high = self.shift("right", x, HALF_BITS)
        lower, upper = self.multiply_low(self.low_bits(x, HALF_BITS), factor), self.multiply_low(x_high, factor)
        low, high = self.shift("left", upper, HALF_BITS), self.shift("right", upper, HALF_BITS)
        if extra:
            high, addends = self.add_small(high, x_high), [*addends, self.shift("left", x, HALF_BITS)]
        return self._absorb(low, high, self.merged([lower, *addends]))

    def _absorb(self, low: Value, high: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        for addend in addends:
            low, carry = self.add(low, addend)
            high, _ = self.add(high, self.zero, carry, wraps=True)
        return low, high

    def merged(self, words: Sequence[Value]) -> list[Value]:
        """With those added up that cannot carry."""
        words = list(words)
        while len(smallest := sorted(words, key=lambda word: word.bound)[:2]) == 2:
            if smallest[0].bound + smallest[1].bound > WORD_MAX:
                break
            for word in smallest:
                words.remove(word)
            words.append(self.add_small(smallest[0], smallest[1]))
        return words

    def finish(self, results: Mapping[str, Value]) -> Program:
        if self._unused_carries:
            raise BoundError("A carry that may not be zero is never used.")
        return super().finish(results)

    def _made(self, carry: Carry) -> Carry:
        self._unused_carries.add(carry)
        return carry

    def _use(self, carry: Carry | None) -> int:
        """Its bound."""
        if carry is None:
            return 0
        self._unused_carries.remove(carry)
        return 1

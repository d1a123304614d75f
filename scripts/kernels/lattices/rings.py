"""Arithmetic on the words of a polynomial. Here a value's bound is that of its coefficients' magnitudes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from scripts.kernels.core.program import WORD_BITS, WORD_MAX, BoundError, Form, Operation, Value
from scripts.kernels.machines.looping import Looping

Terms = Sequence[tuple[Value, Value]]
"""Pairs to multiply."""
_MODULUS, _HELPER = "r10", "r11"


class Ring(ABC):
    """One is made for each block. Its modulus and one more constant stay in registers from block to block."""

    name: ClassVar[str]
    modulus: ClassVar[int]
    root: ClassVar[int]
    words: ClassVar[int]
    coefficient_max: ClassVar[int]
    product_factor: ClassVar[int]
    """What reducing a product of two polynomials multiplies it by."""
    transform_helper: ClassVar[int]
    product_helper: ClassVar[int]

    def __init__(self, machine: Looping) -> None:
        self.machine = machine
        self._modulus, self._helper = machine.argument(_MODULUS), machine.argument(_HELPER)
        self.constants = {_MODULUS: self._modulus, _HELPER: self._helper}

    @classmethod
    def first_constants(cls, machine: Looping, helper: int) -> dict[str, Value]:
        return {_MODULUS: machine.constant(cls.modulus), _HELPER: machine.constant(helper)}

    @classmethod
    def zeta(cls, node: int) -> int:
        """Nodes are numbered from the first layer's 1."""
        return pow(cls.root, int(f"{node:0{cls.words.bit_length() - 1}b}"[::-1], 2), cls.modulus)

    @classmethod
    def centred(cls, number: int) -> int:
        return (number + cls.modulus // 2) % cls.modulus - cls.modulus // 2

    @classmethod
    @abstractmethod
    def encoded(cls, twiddle: int) -> int:
        """As `combination` takes it."""

    @abstractmethod
    def combination(self, terms: Terms) -> Value:
        """The reduced sum of words times encoded twiddles."""

    @abstractmethod
    def reduced(self, word: Value) -> Value: ...

    @abstractmethod
    def _sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]: ...

    def butterfly(self, a: Value, b: Value) -> tuple[Value, Value]:
        if a.bound + b.bound > self.coefficient_max:
            raise BoundError(f"The sum of coefficients up to {a.bound} and {b.bound} may overflow.")
        total, difference = self._sum_and_difference(a, b)
        total.bound = difference.bound = a.bound + b.bound
        return total, difference


class Kem(Ring):
    """Two coefficients a word, reduced as in Huang and others, "Improved Plantard arithmetic for lattice-based
    cryptography": a twiddle is a fraction of the modulus, and a product's fractional part is scaled back up."""

    name, modulus, root, words, coefficient_max = "kem", 3329, 17, 128, 0x7FFF
    product_factor = -pow(2, -WORD_BITS, modulus)
    transform_helper = 0x8000
    """It rounds the upper half of a word."""
    product_helper = pow(modulus, -1, 1 << WORD_BITS)

    @classmethod
    def encoded(cls, twiddle: int) -> int:
        return ((cls.centred(twiddle) << WORD_BITS) + cls.modulus // 2) // cls.modulus

    def combination(self, terms: Terms) -> Value:
        # Each term is off by what its twiddle was rounded by, and by the 16 bits that its product drops.
        if sum(word.bound // 2 + (1 << 16) for word, _ in terms) * self.modulus >= 1 << WORD_BITS - 1:
            raise BoundError("The fraction may round to the wrong coefficient.")
        compute, halves = self.machine.compute, []
        for half in "bt":
            fraction = compute(f"smulw{half}", terms[0][1], terms[0][0])
            for word, twiddle in terms[1:]:
                fraction = compute(f"smlaw{half}", twiddle, word, fraction)
            halves.append(compute("smlabb", fraction, self._modulus, self._helper))
        packed = compute("pkhtb, asr #16", halves[1], halves[0])
        packed.bound = self.modulus // 2 + 1
        return packed

    def reduced(self, word: Value) -> Value:
        return self.combination([(word, self.machine.constant(self.encoded(1) & WORD_MAX))])

    def _sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        return self.machine.compute("uadd16", a, b), self.machine.compute("usub16", a, b)

    def product(self, terms: Terms, zeta: Value, *, negates_zeta: bool) -> Value:
        """Of polynomials modulo X^2 - zeta, summed. `zeta` comes divided by the product's factor."""
        if sum(2 * a.bound * b.bound for a, b in terms) + self.modulus**2 >= 1 << WORD_BITS - 1:
            raise BoundError("The sum of products may overflow.")
        compute, (first, *rest) = self.machine.compute, terms
        sums = [compute(mnemonic, *first) for mnemonic in ("smulbb", "smultt", "smuadx")]
        for term in rest:
            sums = list(map(compute, ("smlabb", "smlatt", "smladx"), [term[0]] * 3, [term[1]] * 3, sums))
        constant, square, linear = sums
        constant = compute("mls" if negates_zeta else "mla", self._plantard(square), zeta, constant)
        return compute("pkhbt, lsl #16", self._plantard(constant), self._plantard(linear))

    def _plantard(self, wide: Value) -> Value:
        return self.machine.compute("smmulr", self.machine.compute("mul", wide, self._helper), self._modulus)


class Dsa(Ring):
    """Montgomery's reduction, once for a whole sum of products."""

    name, modulus, root, words, coefficient_max = "dsa", 8380417, 1753, 256, 0x7FFFFFFF
    product_factor = pow(2, -WORD_BITS, modulus)
    transform_helper = product_helper = -pow(modulus, -1, 1 << WORD_BITS) & WORD_MAX

    def __init__(self, machine: Looping) -> None:
        super().__init__(machine)
        self._zero = machine.zero

    @classmethod
    def encoded(cls, twiddle: int) -> int:
        return cls.centred(twiddle << WORD_BITS)

    def combination(self, terms: Terms) -> Value:
        return self._montgomery(terms, sum(word.bound * (self.modulus // 2) for word, _ in terms))

    def product(self, terms: Terms, addend: Value | None) -> Value:
        return self._montgomery(terms, sum(a.bound * b.bound for a, b in terms), addend)

    def reduced(self, word: Value) -> Value:
        bits = self.modulus.bit_length()
        rest = self.machine.compute("mls", self.machine.compute(f"asr, #{bits}", word), self._modulus, word)
        rest.bound = (1 << bits) + ((word.bound >> bits) + 1) * ((1 << bits) - self.modulus)
        return rest

    def _sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        return self.machine.compute("add.w", a, b), self.machine.compute("sub.w", a, b)

    def _montgomery(self, terms: Terms, bound: int, addend: Value | None = None) -> Value:
        if addend:
            wide = self._accumulated((self._zero, addend), *terms[0])
        else:
            wide = Value(), Value()
            self.machine.append(Operation(Form("smull {0}, {1}, {2}, {3}"), wide, terms[0]))
        for a, b in terms[1:]:
            wide = self._accumulated(wide, a, b)
        # A reduction clears the lower word, which the next can start from.
        self._zero, high = self._accumulated(wide, self.machine.compute("mul", wide[0], self._helper), self._modulus)
        high.bound = self.modulus // 2 + 1 + (bound >> WORD_BITS) + (addend.bound if addend else 0)
        if high.bound > self.coefficient_max:
            raise BoundError("The sum of products may overflow.")
        return high

    def _accumulated(self, wide: tuple[Value, Value], a: Value, b: Value) -> tuple[Value, Value]:
        total = Value(), Value()
        self.machine.append(Operation(Form("smlal {0}, {1}, {4}, {5}"), total, (*wide, a, b), tied=2))
        return total

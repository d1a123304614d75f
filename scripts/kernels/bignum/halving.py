"""Products, squares and reductions from those of half the size, for cores whose multiplications are dear.

A product is Karatsuba's: x y' + x' y = x y + x' y' - (x - x') (y - y'). A reduction clears each half with the low half
of the modulus, and multiplies that part of the quotient by the high half, so most of it is Karatsuba's too.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.bignum.listing import Listing
from scripts.kernels.core.compiling import Kernel
from scripts.kernels.core.program import WORD_BYTES, Function

Compiler = Callable[[Kernel[Any]], Function]
Namer = Callable[[str, int], str]
"""Gives the function of a kind, such as `product`, for so many words."""


@dataclass(frozen=True)
class Saved:
    """A word of the frame, or where it points with so many words more."""

    index: int
    words: int = 0

    def __add__(self, words: int) -> "Saved":
        return Saved(self.index, self.words + words)


@dataclass(frozen=True)
class Local:
    """An address in the frame's own words."""

    words: int = 0

    def __add__(self, words: int) -> "Local":
        return Local(self.words + words)


Argument = Saved | Local
FIRST, SECOND, THIRD, FOURTH, FIFTH = map(Saved, range(5))


class Writer(ABC):
    """Writes one function. Its frame has words of its own, and then its arguments and others to save."""

    argument_registers: ClassVar[Sequence[str]]

    def __init__(self, name: str, own_words: int, arguments: int, saved: int, *, is_for_c: bool = False) -> None:
        self.code, self._own_words = Listing(name), own_words
        self.code.ending = self._start(own_words + saved, arguments, is_for_c=is_for_c)

    def offset(self, saved: Saved) -> int:
        return WORD_BYTES * (self._own_words + saved.index)

    def call(self, function: str, *arguments: Argument) -> None:
        for register, argument in zip(self.argument_registers, arguments, strict=False):
            self.fetch(register, argument)
        self.jump_and_link(function)

    @abstractmethod
    def _start(self, words: int, arguments: int, *, is_for_c: bool) -> list[str]:
        """Makes the frame and saves the arguments. Gives the return. Only a function for C keeps any register."""

    @abstractmethod
    def fetch(self, register: str, argument: Argument) -> None: ...

    @abstractmethod
    def jump_and_link(self, function: str) -> None: ...

    @abstractmethod
    def save_result(self, saved: Saved) -> None:
        """That of a call, of a sum or of `distance`: it is in the first argument's register."""

    @abstractmethod
    def distance(self, to: Argument, number: Argument, half: int) -> None:
        """Between the number's halves. Its result is a mask, all ones if the high half is the larger."""

    @abstractmethod
    def join(self, t: Argument, cross: Local, half: int, signs: Sequence[Saved]) -> None:
        """Adds t's two halves to its middle. Adds the cross product if two signs differ, and else subtracts it."""

    @abstractmethod
    def settle(self, r: Argument, a: Local, modulus: Argument) -> None:
        """r = a, less the modulus if the last result is 1."""

    @classmethod
    @abstractmethod
    def reduction(cls, name: str, half: int, kernel: Namer) -> Function:
        """With the contract of cs_*_block_reduce, from smaller kernels."""

    @classmethod
    @abstractmethod
    def leaves(cls, name: Namer, compile_kernel: Compiler) -> Iterator[Function]:
        """The smallest product, square and reduction."""


class Halving:
    def __init__(self, writer: type[Writer], stem: str, compile_kernel: Compiler) -> None:
        self._writer, self._stem = writer, stem
        self._kernels = {leaf.name: leaf for leaf in writer.leaves(self._name, compile_kernel)}
        self.routines = [*map(self._plain, ("product", "square", "reduce"))]
        self.routines += map(self._montgomery, ("product", "square"))
        self.kernels = list(self._kernels.values())

    def _name(self, kind: str, words: int) -> str:
        return f"csi_{self._stem}_{kind}_{words}"

    def _kernel(self, kind: str, words: int) -> str:
        if (name := self._name(kind, words)) not in self._kernels:
            half = words // 2
            if kind == "reduce":
                self._kernels[name] = self._writer.reduction(name, half, self._kernel)
            else:
                self._kernels[name] = self._karatsuba(name, kind, half)
        return name

    def _karatsuba(self, name: str, kind: str, half: int) -> Function:
        factors, signs = ((SECOND, THIRD), (FOURTH, FIFTH)) if kind == "product" else ((SECOND,), ())
        writer = self._writer(name, 2 * half, 1 + len(factors), 1 + len(factors) + len(signs))
        smaller, distances = self._kernel(kind, half), (FIRST, FIRST + half)[: len(factors)]
        writer.code.note("The distances between the halves wait in the result's place.")
        for index, (factor, to) in enumerate(zip(factors, distances, strict=True)):
            writer.distance(to, factor, half)
            if signs:
                writer.save_result(signs[index])
        writer.code.note("Three of half the size.")
        writer.call(smaller, Local(), *distances)
        writer.call(smaller, FIRST, *factors)
        writer.call(smaller, FIRST + 2 * half, *(factor + half for factor in factors))
        writer.code.note("Join them.")
        writer.join(FIRST, Local(), half, signs)
        return writer.code.function()

    def _plain(self, kind: str) -> Function:
        writer = self._writer(f"cs_{self._stem}_block_{kind}", 0, 0, 0, is_for_c=True)
        writer.call(self._kernel(kind, BLOCK_LIMBS))
        return writer.code.function()

    def _montgomery(self, kind: str) -> Function:
        factors = (SECOND, FIFTH) if kind == "product" else (SECOND,)
        count = 3 + len(factors)
        writer = self._writer(f"cs_{self._stem}_montgomery_{kind}", 2 * BLOCK_LIMBS, count, count, is_for_c=True)
        writer.call(self._kernel(kind, BLOCK_LIMBS), Local(), *factors)
        writer.call(self._kernel("reduce", BLOCK_LIMBS), Local(), THIRD, FOURTH)
        writer.code.note("Subtract the modulus if that carried.")
        writer.settle(FIRST, Local(BLOCK_LIMBS), THIRD)
        return writer.code.function()

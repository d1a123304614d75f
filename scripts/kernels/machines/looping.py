"""Thumb-2 for the blocks of a function with loops. It has all fourteen registers, r9 among them."""

from collections.abc import Callable
from typing import Any

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.compiling import Kernel
from scripts.kernels.core.program import Form, Function, Memory, Operation, Value
from scripts.kernels.machines.thumb2 import Thumb2, Umaal

Compiler = Callable[[Kernel[Any]], Function]


class Looping(Thumb2):
    registers = Umaal.registers
    link_register = ""
    """The function has saved it."""

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self._variables: list[Memory] = []

    def variable(self, number: int) -> Memory:
        """A word of the frame that lasts from block to block. Every block must ask for the last that outlasts it."""
        while len(self._variables) <= number:
            self._variables.append(self.reserve(1))
        return self._variables[number]

    def compute(self, text: str, *operands: Value) -> Value:
        """An instruction with one result. `text` is its mnemonic, and what follows its registers."""
        mnemonic, comma, rest = text.partition(",")
        registers = ", ".join(f"{{{number}}}" for number in range(len(operands) + 1))
        return self.emit(Form(f"{mnemonic} {registers}{comma}{rest}"), *operands)

    def plus(self, pointer: Value, offset: int) -> Value:
        return self.compute(f"add.w, #{offset}" if offset >= 0 else f"sub.w, #{-offset}", pointer)

    def advanced(self, pointer: Value, offset: int) -> Value:
        """In its own register, after all that goes through it."""
        return self.emit(self.advance_form(offset), pointer, tied=1)

    def compare(self, a: Value, b: Value) -> None:
        """For a loop, as the last step of its body."""
        self.append(Operation(Form("cmp.w {0}, {1}"), (), (a, b)))

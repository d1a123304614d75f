"""A product, a square and Montgomery's reduction with UMAAL, in passes of up to six rows.

A pass keeps a multiplier and a pending word in registers for each row, and streams the other operand past them. A
column then costs a cycle for each row and three more, since its store hides behind the next column's loads. So the
fewer registers point to memory, the fewer passes there are: the kernels work in their caller's frame.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.bignum.listing import BLOCK_BYTES, Listing, braced
from scripts.kernels.core.program import WORD_BYTES, Function

# The frame, from the stack pointer: some words, the product, and a block for the streamed operand.
RETURN, OPERAND, END, MODULUS, INVERSE, RESULT, PRODUCT = range(0, 7 * WORD_BYTES, WORD_BYTES)
STREAMED = PRODUCT + 2 * BLOCK_BYTES

STREAM = "stream"
"""Stands for r9, which points to the operand. Where r9 is reserved, it stands for a copy at STREAMED."""
FPU_WORDS = 28

_REGISTERS = ("r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r10", "r11", "ip", "lr")
_NARROW_ACCESS = re.compile(r"(?:ldr|str)\.w r[0-7], \[(?:sp, #\d+|r[0-7], #(\d+))\]")
_INVERSE_IN_FPU = f"s{FPU_WORDS - 1}"


@dataclass(frozen=True)
class Passes:
    """The rows of each."""

    square: Sequence[int]
    reduction: Sequence[int]
    uses_fpu: bool

    @property
    def registers(self) -> tuple[str, ...]:
        return (*_REGISTERS, "r9") if self.uses_fpu else _REGISTERS


WITHOUT_FPU = Passes((2, 5, 5, 5, 5, 5, 5), (4, 4, 4, 5, 5, 5, 5), uses_fpu=False)
WITH_FPU = Passes((2, 6, 6, 6, 6, 6), (5, 5, 5, 5, 6, 6), uses_fpu=True)


class WideListing(Listing):
    """No instruction lies across two words, which would stall: only pairs of loads and stores take the 16-bit form."""

    def __init__(self, name: str, frame_bytes: int = 0) -> None:
        super().__init__(name, frame_bytes)
        self._waiting: tuple[str, str] | None = None

    def store_later(self, register: str, place: str) -> None:
        self.flush()
        self._waiting = register, place

    def flush(self) -> None:
        if self._waiting:
            self("str.w {}, {}".format(*self._waiting))
        self._waiting = None

    def load(self, *pairs: tuple[str, str]) -> None:
        """Registers from places. The store that waits is free after them."""
        assert not self._waiting or not any({*pair} & {*self._waiting} for pair in pairs)
        self(*(f"ldr.w {register}, {place}" for register, place in pairs))
        self.flush()

    def function(self) -> Function:
        for index in range(len(self.lines) - 1):
            pair = self.lines[index : index + 2]
            matches = (_NARROW_ACCESS.fullmatch(line) for line in pair)
            if all(match and int(match[1] or 0) < BLOCK_BYTES for match in matches):
                self.lines[index : index + 2] = (line.replace(".w", "") for line in pair)
        return super().function()


def word_at(base: str, index: int, offset: int = 0) -> str:
    return f"[{base}, #{offset + WORD_BYTES * index}]"


def slot(offset: int) -> str:
    return f"[sp, #{offset}]"


def _product_word(index: int) -> str:
    return word_at("sp", index, PRODUCT)


class _Pass:
    def __init__(self, code: WideListing, registers: Sequence[str], rows: int) -> None:
        self.code = code
        self.word, self.other, *rest = registers
        self.multipliers, self.pending, self.spare = rest[:rows][::-1], rest[rows : 2 * rows], rest[2 * rows :]

    def multiply(self, word: str, factor: str, first_row: int = 0) -> None:
        """Adds the word and the factor's products to what is pending, and leaves the low word in its place."""
        pending = self.pending[first_row:]
        for low, high, multiplier in zip((word, *pending), pending, self.multipliers[first_row:], strict=False):
            self.code(f"umaal {low}, {high}, {factor}, {multiplier}")

    def column(self, place: str, source: str) -> None:
        """The source of the factor is a place or a register of the FPU."""
        self.word, self.other = self.other, self.word
        if source.startswith("["):
            factor = self.spare[0]
            self.code.load((factor, source), (self.word, place))
        else:
            factor = self.other
            self.code.load((self.word, place))
            self.code(f"vmov {factor}, {source}")
        self.multiply(self.word, factor)
        self.code.store_later(self.word, place)


def _kernel(name: str) -> WideListing:
    code = WideListing(name)
    code(f"str.w lr, {slot(RETURN)}")
    return code


def _finished(code: WideListing) -> Function:
    code.flush()
    code.load(("lr", slot(RETURN)))
    code("bx lr")
    return code.function()


def product(name: str) -> Function:
    """r0 points to the result, and r1 and r2 to the factors."""
    code, rows = _kernel(name), 4
    this = _Pass(code, _REGISTERS[2:], rows)
    code("sub.w r2, r2, r0", f"str.w r2, {slot(OPERAND)}", *(f"mov.w {zero}, #0" for zero in this.pending))
    code(*[f"stm.w r0!, {braced(this.pending)}"] * (BLOCK_LIMBS // rows))
    code(f"str.w r0, {slot(END)}", f"sub.w r0, r0, #{BLOCK_BYTES}")
    code.note("Four rows a turn.")
    code(f"1: ldr.w r2, {slot(OPERAND)}", "add.w r2, r2, r0", *(f"mov.w {zero}, #0" for zero in this.pending))
    code.load(*((multiplier, word_at("r2", row)) for row, multiplier in enumerate(this.multipliers)))
    for column in range(BLOCK_LIMBS):
        this.column(word_at("r0", column), word_at("r1", column))
    code.load((this.other, slot(END)))
    code(*(f"str.w {word}, {word_at('r0', BLOCK_LIMBS + row)}" for row, word in enumerate(this.pending)))
    code(f"add.w r0, r0, #{WORD_BYTES * rows}", f"cmp.w r0, {this.other}", "bne.w 1b")
    return _finished(code)


def square(name: str, passes: Passes) -> Function:
    """Of the block at STREAM, or with the FPU at OPERAND's pointer. Each word times itself and twice those below it."""
    code = _kernel(name)
    for start, rows in zip(accumulate(passes.square, initial=0), passes.square, strict=False):
        code.note(f"Words {start} to {start + rows - 1} times twice the words below them.")
        this = _Pass(code, passes.registers, rows)
        base = this.word if passes.uses_fpu else STREAM
        if passes.uses_fpu:
            code.load((base, slot(OPERAND)))
        code.flush()
        code(*(f"mov.w {zero}, #0" for zero in this.pending))
        code.load(*((multiplier, word_at(base, start + row)) for row, multiplier in enumerate(this.multipliers)))
        for column in range(start):
            this.column(
                _product_word(start + column), f"s{column}" if passes.uses_fpu else word_at("sp", column, STREAMED)
            )
        code.flush()
        _triangle(this, start, keeps_doubled=start + rows < BLOCK_LIMBS, uses_fpu=passes.uses_fpu)
    return _finished(code)


def _triangle(this: _Pass, start: int, *, keeps_doubled: bool, uses_fpu: bool) -> None:
    """The products among a pass's own words. The doubling holds the carry flag from the first pass to the last."""
    code, low, doubled = this.code, this.word, this.other
    for row, (word, high) in enumerate(zip(this.multipliers, this.pending, strict=True)):
        index = start + row
        # The bit that the doubling carries out of the word below, times this word.
        if row:
            code(f"and.w {low}, {word}, {this.multipliers[row - 1]}, asr #31")
        elif start:
            code(f"sbc.w {low}, {word}, {word}", f"bic.w {low}, {word}, {low}")
        code(f"{'umaal' if index else 'umull'} {low}, {high}, {word}, {word}")
        if index < BLOCK_LIMBS - 1:
            code(f"{'adcs' if index else 'adds'}.w {doubled}, {word}, {word}")
        this.multiply(high, doubled, row + 1)
        if keeps_doubled:
            code(f"vmov s{index}, {doubled}" if uses_fpu else f"str.w {doubled}, {word_at('sp', index, STREAMED)}")
        code(f"str.w {low}, {_product_word(2 * index)}")
        code.store_later(high, _product_word(2 * index + 1))
        if row + 1 < len(this.pending):
            code.flush()


def reduction(name: str, passes: Passes) -> Function:
    """By the modulus at STREAM, and with the FPU also at MODULUS's pointer. It leaves its carry in the flag."""
    code, in_memory = _kernel(name), min(passes.reduction)
    if passes.uses_fpu:
        code(f"add.w r0, r9, #{WORD_BYTES * in_memory}", f"vldr {_INVERSE_IN_FPU}, {slot(INVERSE)}")
        code(f"vldm r0, {{s0-s{BLOCK_LIMBS - in_memory - 1}}}")
    for start, rows in zip(accumulate(passes.reduction, initial=0), passes.reduction, strict=False):
        code.note(f"Clear words {start} to {start + rows - 1}.")
        this = _Pass(code, passes.registers, rows)
        last = this.other
        _quotient(this, start, uses_fpu=passes.uses_fpu)
        for column in range(rows, BLOCK_LIMBS):
            source = f"s{column - in_memory}" if passes.uses_fpu else word_at(STREAM, column)
            this.column(_product_word(start + column), source)

        places = [_product_word(start + BLOCK_LIMBS + row) for row in range(rows)]
        code.load(*zip(this.multipliers, places, strict=True))
        # The last sum waits in a register that the next pass loads nothing into.
        for row, (word, pending, place) in enumerate(zip(this.multipliers, this.pending, places, strict=True)):
            total = last if row == rows - 1 else word
            code.flush()
            code(f"{'adcs' if start or row else 'adds'}.w {total}, {word}, {pending}")
            code.store_later(total, place)
    return _finished(code)


def _quotient(this: _Pass, start: int, *, uses_fpu: bool) -> None:
    """Each word of it depends on those before, so at first the modulus's low words are the rows."""
    code, zero, digit, rows = this.code, this.word, this.other, len(this.pending)
    base = zero if uses_fpu else STREAM
    code.load(
        *([(base, slot(MODULUS))] if uses_fpu else []),
        *((word, _product_word(start + row)) for row, word in enumerate(this.pending)),
        *((multiplier, word_at(base, row)) for row, multiplier in enumerate(this.multipliers)),
        *((inverse, slot(INVERSE)) for inverse in this.spare[:1]),
    )
    code(f"mov.w {zero}, #0")
    for row in range(rows):
        if not this.spare:
            code(f"vmov {digit}, {_INVERSE_IN_FPU}")
        code(f"mul {digit}, {this.pending[0]}, {(*this.spare, digit)[0]}")
        code(f"str.w {digit}, {_product_word(start + row)}")
        this.multiply(zero, digit)
    this.multipliers[-1], this.other = digit, this.multipliers[-1]
    code.load(*((multiplier, _product_word(start + row)) for row, multiplier in enumerate(this.multipliers[:-1])))

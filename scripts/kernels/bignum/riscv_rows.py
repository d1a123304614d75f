"""The smallest product, square and reduction for RV32IM. a0 points to the result, and a1 to the operand."""

from collections.abc import Sequence
from itertools import accumulate

from scripts.kernels.bignum.listing import Listing
from scripts.kernels.bignum.riscv_words import add_up, negate_if, subtract, word_at
from scripts.kernels.core.program import WORD_BYTES, Function
from scripts.kernels.machines.riscv import Rv32

PRODUCT_WORDS = 8
SQUARE_PASSES = (5, 11)
REDUCED_WORDS = 16
_REDUCED_ROWS = 8


class _Pass:
    """A multiplier and a pending word for each row, as with UMAAL. It leaves out the additions of a known zero."""

    def __init__(self, code: Listing, rows: int) -> None:
        self.code = code
        self.word, self.factor, self.scratch, *rest = (name for name in Rv32.registers[2:] if name not in ("a2", "ra"))
        rest.append("a2")
        self.multipliers, self.pending, self.spare = rest[:rows], rest[rows : 2 * rows], rest[2 * rows :]
        self.zeros: set[str] = set()

    def step(self, low: str, high: str, x: str, y: str) -> None:
        """(high, low) = low + high + x y."""
        code, scratch = self.code, self.scratch
        addends = [name for name in (low, high) if name not in self.zeros]
        self.zeros -= {low, high}
        if not addends:
            code(f"mul {low}, {x}, {y}", f"mulhu {high}, {x}, {y}")
            return
        if len(addends) == 2:
            code(f"add {low}, {low}, {high}", f"sltu {high}, {low}, {high}")
        code(f"mul {scratch}, {x}, {y}", f"add {low}, {addends[0]}, {scratch}")
        if len(addends) == 2:
            code(f"sltu {scratch}, {low}, {scratch}", f"add {high}, {high}, {scratch}")
        else:
            code(f"sltu {high}, {low}, {scratch}")
        code(f"mulhu {scratch}, {x}, {y}", f"add {high}, {high}, {scratch}")

    def multiply(self, word: str, factor: str, first_row: int = 0) -> None:
        pending = self.pending[first_row:]
        for low, high, multiplier in zip((word, *pending), pending, self.multipliers[first_row:], strict=False):
            self.step(low, high, factor, multiplier)

    def column(self, place: str, source: str) -> None:
        self.code(f"lw {self.word}, {place}", f"lw {self.factor}, {source}")
        self.multiply(self.word, self.factor)
        self.code(f"sw {self.word}, {place}")


def _multiply_halves(
    code: Listing, x: Sequence[str], y: Sequence[str], low: Sequence[str], high: Sequence[str], *, adds_high: bool
) -> None:
    """(high, low) = x y, and if asked what `high` held. A word of `low` may be an earlier word of y."""
    this = _Pass(code, len(x))
    this.multipliers, this.pending, this.scratch = list(x), list(high), "t2"
    this.zeros = set() if adds_high else {*high}
    for word, factor in zip(low, y, strict=True):
        this.zeros.add(word)
        this.multiply(word, factor)


def product(name: str) -> Function:
    """Karatsuba's, in registers. The high product adds the low one's top: both middle quarters share that sum."""
    code, half = Listing(name), PRODUCT_WORDS // 2
    free = [register for register in Rv32.registers if register not in ("a0", "a1", "a2", "t1", "t2", "ra")]
    x_low, y_low, x_high, y_high, top = (free[start : start + half] for start in range(0, 5 * half, half))
    mask, carry = free[5 * half :]
    for pointer, words in (("a1", x_low), ("a2", y_low)):
        code(*(f"lw {word}, {word_at(pointer, index)}" for index, word in enumerate(words)))
    _multiply_halves(code, x_low, y_low, x_high, top, adds_high=False)
    code(*(f"sw {word}, {word_at('a0', index)}" for index, word in enumerate(x_high)))
    code.note("The distances between the halves take the low halves' place.")
    for pointer, low, high in (("a1", x_low, x_high), ("a2", y_low, y_high)):
        for index, (word, taken) in enumerate(zip(low, high, strict=True)):
            code(f"lw {taken}, {word_at(pointer, half + index)}")
            subtract(code, word, taken, carry, is_first=not index)
        negate_if(code, low, carry, pointer)
    code(f"xor {mask}, a1, a2", f"not {mask}, {mask}")
    code.note("The other two products.")
    both, cross = ["a1", *y_high[:-1]], ["a2", *y_low[:-1], *x_high]
    _multiply_halves(code, x_high, y_high, both, top, adds_high=True)
    _multiply_halves(code, x_low, y_low, cross[:half], cross[half:], adds_high=False)
    code.note("Join them. Subtracting adds the complement.")
    code(f"neg {carry}, {mask}")
    for index, word in enumerate(cross):
        if index < half:
            code(f"lw t1, {word_at('a0', index)}")
        code(f"xor {word}, {word}, {mask}")
        add_up(code, word, carry, (carry, both[index % half], "t1" if index < half else top[index - half]))
        code(f"sw {word}, {word_at('a0', half + index)}")
    code.note("The top already has the carry of that shared sum, so this one may be -1.")
    code(f"add {carry}, {carry}, {mask}")
    for index, word in enumerate(top, 3 * half):
        code(f"add {word}, {word}, {carry}", f"sw {word}, {word_at('a0', index)}")
        if word != top[-1]:
            code(f"srai t1, {carry}, 31", f"sltu {carry}, {word}, {carry}", f"add {carry}, {carry}, t1")
    code("ret")
    return code.function()


def square(name: str) -> Function:
    """Each word times itself, and times twice the words below it. Those wait at the top of the result."""
    code, words = Listing(name), sum(SQUARE_PASSES)
    for start, rows in zip(accumulate(SQUARE_PASSES, initial=0), SQUARE_PASSES, strict=False):
        code.note(f"Words {start} to {start + rows - 1} times twice the words below them.")
        this = _Pass(code, rows)
        this.zeros = {*this.pending}
        code(*(f"lw {word}, {word_at('a1', start + row)}" for row, word in enumerate(this.multipliers)))
        for column in range(start):
            this.column(word_at("a0", start + column), word_at("a0", 2 * words - 1 - column))
        for row, (word, high) in enumerate(zip(this.multipliers, this.pending, strict=True)):
            index, low, doubled, mask = start + row, this.word, this.factor, this.scratch
            if index and not row:
                code(f"lw {mask}, {word_at('a1', index - 1)}")
            if index:
                # The bit that the doubling carries out of the word below, and that bit times this word.
                code(f"srai {mask}, {this.multipliers[row - 1] if row else mask}, 31", f"and {low}, {word}, {mask}")
            else:
                this.zeros.add(low)
            if index < words - 1:
                code(f"slli {doubled}, {word}, 1", *([f"sub {doubled}, {doubled}, {mask}"] if index else []))
            if start + rows < words:
                code(f"sw {doubled}, {word_at('a0', 2 * words - 1 - index)}")
            this.step(low, high, word, word)
            this.multiply(high, doubled, row + 1)
            code(f"sw {low}, {word_at('a0', 2 * index)}", f"sw {high}, {word_at('a0', 2 * index + 1)}")
    code("ret")
    return code.function()


def reduction(name: str) -> Function:
    """With the contract of cs_*_block_reduce, at its own size."""
    code, rows = Listing(name), _REDUCED_ROWS
    this = _Pass(code, rows)
    carry, end, *quotient, inverse = this.spare
    code(f"li {carry}, 0", f"addi {end}, a0, {WORD_BYTES * REDUCED_WORDS}")
    code.note("Each word of the quotient depends on those before, so at first the modulus's low words are the rows.")
    code("1:", *(f"lw {word}, {word_at('a0', row)}" for row, word in enumerate(this.pending)))
    code(*(f"lw {word}, {word_at('a1', row)}" for row, word in enumerate(this.multipliers)))
    for row in range(rows):
        digit, low = quotient[row] if row < len(quotient) else this.factor, this.pending[0]
        code(f"mul {digit}, {low}, {inverse}", f"sw {digit}, {word_at('a0', row)}")
        # The low word of the sum is zero, so it carries unless both terms are.
        code(f"snez {low}, {low}", f"mulhu {this.scratch}, {digit}, {this.multipliers[0]}")
        code(f"add {low}, {low}, {this.scratch}")
        this.multiply(low, digit, 1)
    this.multipliers[: len(quotient)] = quotient
    this.multipliers[-1], this.factor = this.factor, this.multipliers[-1]
    code.note("Now the quotient's words are.")
    code(*(f"lw {this.multipliers[row]}, {word_at('a0', row)}" for row in range(len(quotient), rows - 1)))
    for column in range(rows, REDUCED_WORDS):
        this.column(word_at("a0", column), word_at("a1", column))
    for index, pending in enumerate(this.pending, REDUCED_WORDS):
        word, scratch = this.word, this.scratch
        code(f"lw {word}, {word_at('a0', index)}", f"add {word}, {word}, {carry}", f"sltu {carry}, {word}, {carry}")
        code(f"add {word}, {word}, {pending}", f"sltu {scratch}, {word}, {pending}", f"or {carry}, {carry}, {scratch}")
        code(f"sw {word}, {word_at('a0', index)}")
    code(f"addi a0, a0, {WORD_BYTES * rows}", f"beq a0, {end}, 2f", "j 1b", f"2: mv a0, {carry}", "ret")
    return code.function()

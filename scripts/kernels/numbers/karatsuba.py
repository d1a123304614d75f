"""Karatsuba's product on any number of blocks: x y' + x' y = x y + x' y' - (x - x') (y - y')."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

from scripts.kernels.core.program import WORD_BITS, WORD_MAX, Memory, Value
from scripts.kernels.machines.words import WordMachine
from scripts.kernels.numbers.chains import Number, distance, store, words_at
from scripts.kernels.numbers.columns import Columns
from scripts.kernels.numbers.products import add_product

BlockProduct = Callable[[WordMachine, Sequence[Number]], Sequence[Value]]
"""Of two factors, or the square of one."""


def inline_product(machine: WordMachine, factors: Sequence[Number]) -> Sequence[Value]:
    columns = Columns(machine, 2 * len(factors[0].words))
    add_product(columns, factors[0], factors[1])
    return columns.number().words


def called_product(function: str, machine: WordMachine, factors: Sequence[Number]) -> Sequence[Value]:
    def address(factor: Number) -> Value:
        if factor.words[0].home is None:
            copy = machine.reserve(len(factor.words))
            store(machine, factor.words, copy)
            return machine.stack_address(copy.offset)
        assert factor.place.pointer
        return machine.add(factor.place.pointer, machine.constant(factor.place.offset), wraps=True)[0]

    count = 2 * len(factors[0].words)
    result: Memory = machine.reserve(count)
    machine.call(function, machine.stack_address(result.offset), *map(address, factors))
    return words_at(result, count)


def add_karatsuba(columns: Columns, factors: Sequence[Number], size: int, block_product: BlockProduct) -> None:
    """Adds the product of two factors, or the square of one, from blocks of `size` words."""
    machine, starts = columns.machine, range(0, len(factors[0].words), size)
    columns.widen(factors[0].highest * factors[-1].highest)
    for first, second in combinations(starts, 2):
        machine.note(f"The differences of the blocks at words {first} and {second}.")
        # With the second difference reversed, unequal signs mean that the product is to be subtracted.
        ends = ((first, second), (second, first))
        differences = [
            distance(machine, factor.part(start, size), factor.part(other, size))
            for factor, (start, other) in zip(factors, ends, strict=False)
        ]
        signs = [sign for _, sign in differences]
        subtracts = machine.logic("xor", *signs) if len(signs) == 2 else None
        words = block_product(machine, [number for number, _ in differences])
        _add_signed(columns, first + second, words, subtracts)
    for start in starts:
        words = block_product(machine, [factor.part(start, size) for factor in factors])
        for other in starts:
            for index, word in enumerate(words):
                columns.add(start + other + index, word, is_shared=True)


def _add_signed(columns: Columns, column: int, words: Sequence[Value], subtracts: Value | None) -> None:
    """Subtracts by adding the complement, always if there is no mask. Two larger products share these columns."""
    machine = columns.machine
    for index, word in enumerate(words):
        flip = partial(machine.logic, "xor", word, subtracts) if subtracts else partial(machine.invert, word)
        columns.add_later(column + index, flip)
    if subtracts:
        columns.add_later(column, partial(machine.logic, "and", subtracts, machine.constant(1)))
    else:
        columns.constant += 1 << WORD_BITS * column
    columns.repay(column + len(words), subtracts or machine.constant(WORD_MAX))

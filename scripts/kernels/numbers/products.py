"""Schoolbook products and squares on a long multiplier, in an order that the search chooses."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise, product

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.program import WORD_BITS, Value
from scripts.kernels.numbers.chains import Number
from scripts.kernels.numbers.columns import Columns

Pair = tuple[int, int]
_WIDTHS = {
    8: ((4, 4), (3, 5), (5, 3), (3, 3, 2), (2, 3, 3), (8,)),
    12: ((4, 4, 4), (3, 3, 3, 3), (2, 5, 5), (5, 5, 2), (6, 6), (12,)),
}
_TILE_ORDERS: tuple[Callable[[int, int], Pair], ...] = (
    lambda i, j: (i, j),
    lambda i, j: (-i, j),
    lambda i, j: (j, i),
    lambda i, j: (-j, i),
)
_NEARBY_PRODUCTS = 16


def _order(choices: Choices, count: int, *, is_square: bool) -> list[Pair]:
    """Tile by tile. A tile holds one operand's words in registers, and passes the other's by them."""
    widths = choices.of("widths", _WIDTHS[count]) if count in _WIDTHS else (count,)
    strips = [range(start, end) for start, end in pairwise(accumulate(widths, initial=0))]
    tile_order = choices.of("tiles", _TILE_ORDERS)
    pairs = []
    for rows, others in sorted(product(strips, strips), key=lambda tile: tile_order(tile[0].start, tile[1].start)):
        if tile := [(i, j) for j in others for i in rows if i <= j or not is_square]:
            pairs += sorted(tile) if choices.of(f"turn {rows.start} {others.start}", (False, True)) else tile
    for index in range(len(pairs) - 1):
        if choices.detail(f"swap {index}"):
            pairs[index : index + 2] = pairs[index + 1], pairs[index]
    return pairs


def _add_pairs(
    columns: Columns,
    pairs: Sequence[Pair],
    factors: Callable[[int, int], tuple[Value, Value]],
    settles_early: Callable[[int], bool],
) -> None:
    """A column is settled as soon as it has all its products, while `settles_early` says so."""
    machine, sums = columns.machine, [i + j for i, j in pairs]
    to_come = Counter(sums)
    for index, (i, j) in enumerate(pairs):
        x, y = factors(i, j)
        column, absorbs = i + j, True
        if machine.has_umaal and columns.waiting(column) == 1:
            # UMAAL would need a zero. UMULL needs none, if a product soon after has room for the word that it leaves.
            nearby = sums[index + 1 : index + _NEARBY_PRODUCTS]
            absorbs = (nearby.count(column) > nearby.count(column - 1)) == machine.choices.detail(f"absorb {i} {j}")
        columns.add_product(column, x, y, absorbs=absorbs)
        to_come[column] -= 1
        while not to_come[len(columns.words)] and settles_early(len(columns.words)):
            columns.settle()


def add_product(columns: Columns, a: Number, b: Number, *, feeds_back: bool = False) -> None:
    """With `feeds_back`, a settled low column adds terms to higher ones, which products may have room for."""
    choices, count = columns.machine.choices, len(a.words)
    columns.widen(a.highest * b.highest)
    early = choices.of("early", (count, count // 2, 0)) if feeds_back else 0
    _add_pairs(
        columns,
        _order(choices, count, is_square=False),
        lambda i, j: (a.words[i], b.words[j]),
        lambda column: column < early,
    )


def add_square(columns: Columns, a: Number, *, feeds_back: bool = False) -> None:
    """Each word times itself, and times twice the number below it. That takes half the additions of doubling a sum."""
    machine, words = columns.machine, a.words
    columns.widen(a.highest**2)
    doubled: list[Value] = []
    carry = None

    def factors(i: int, j: int) -> tuple[Value, Value]:
        nonlocal carry
        while i < j and (index := len(doubled)) <= i:
            # The bit that the doubling carries out of this word, times the next word.
            above = machine.logic_shifted("and", words[index + 1], "signed", words[index], WORD_BITS - 1)
            columns.add(2 * index + 2, above)
            word, carry = machine.add(words[index], words[index], carry, wraps=index == len(words) - 2)
            doubled.append(word)
        return doubled[i] if i < j else words[i], words[j]

    # The doubling holds the carry flag, so only columns that need no addition can be settled beside it.
    early = machine.choices.of("early", (len(words), len(words) // 2, 0)) if feeds_back else 0
    pairs = _order(machine.choices, len(words), is_square=True)
    _add_pairs(columns, pairs, factors, lambda column: column < early and columns.is_one_word(column))

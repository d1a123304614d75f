"""Where the words of interleaved lanes stand between rounds that work in place.

A row's results replace the words that they came from, which brings every word back to its place after four rounds. See
Bertoni, Daemen, Peeters, Van Assche and Van Keer, "Keccak implementation overview".
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

from scripts.kernels.core.program import WORD_BITS, WORD_BYTES
from scripts.kernels.keccak.constants import RHO_OFFSETS

PERIOD = 4
PAIR_BYTES = 2 * WORD_BYTES

Column = tuple[int, int]
"""x, and 0 for the even bits or 1 for the odd."""
Row = tuple[int, int]
"""y, and likewise."""
Position = tuple[int, int, int]
"""x, y, and likewise."""
COLUMNS: list[Column] = [(2 * step % 5, step % 2) for step in range(10)]
"""In this order, each column's effect shares a parity with the one before."""
ROWS: list[Row] = [(y, part) for part in range(2) for y in (1, 2, 0, 3, 4)]
"""In this order, each shares most effects with the one before."""


def _rotation(part: int, bits: int) -> tuple[int, int]:
    """For a lane's rotation: the part that becomes this one, and how far that is rotated."""
    return (part + bits) % 2, (bits + 1 - part) // 2


def row_sources(row: Row) -> list[tuple[Position, int]]:
    """The words that rho and pi bring to it, with their rotations."""
    y, part = row
    lanes = [((x + 3 * y) % 5, x) for x in range(5)]
    rotations = (_rotation(part, RHO_OFFSETS[lane]) for lane in lanes)
    return [((*lane, source), bits) for lane, (source, bits) in zip(lanes, rotations, strict=True)]


def effect_sources(column: Column) -> tuple[Column, Column, int]:
    x, part = column
    source, bits = _rotation(part, 1)
    return ((x - 1) % 5, part), ((x + 1) % 5, source), bits


@dataclass(frozen=True)
class Layout:
    """The state between two rounds. A column's parity lacks the same rotation as its word in row 0."""

    offsets: Mapping[Position, int]
    deferred: Mapping[Position, int]

    def parity_deferred(self, column: Column) -> int:
        return self.deferred[column[0], 0, column[1]]

    def after_round(self, *, settles: bool) -> "Layout":
        """A round that settles rotates theta's effects for real, so that it forgets what was deferred before."""
        offsets, deferred = {}, {}
        for y, part in ROWS:
            for x, ((column, row, source), bits) in enumerate(row_sources((y, part))):
                offsets[column, y, part] = self.offsets[column, row, source]
                effect = 0 if settles else self.parity_deferred(effect_sources((column, source))[0])
                deferred[x, y, part] = (effect + bits) % WORD_BITS
        return Layout(offsets, deferred)


def _layouts() -> list[Layout]:
    positions = [(x, y, part) for y, x, part in product(range(5), range(5), range(2))]
    offsets = {position: WORD_BYTES * number for number, position in enumerate(positions)}
    layouts = [Layout(offsets, Layout(offsets, {}).after_round(settles=True).deferred)]
    for number in range(1, PERIOD + 1):
        layouts.append(layouts[-1].after_round(settles=number == PERIOD))
    assert layouts[-1] == layouts[0]
    return layouts


LAYOUTS = _layouts()

"""The shapes of combs and windows, and their tables. `c/curve/curve.h` describes both."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

from cyclescout.families.curves.fields import Variant
from cyclescout.families.curves.groups import Group, Point
from cyclescout.native.calls import Constant, Record


@dataclass(frozen=True)
class Comb:
    teeth: int
    blocks: int
    columns: int
    is_window: bool = False

    @classmethod
    def spanning(cls, bits: int, teeth: int, blocks: int) -> Self:
        return cls(teeth, blocks, -(-bits // (teeth * blocks)))

    @classmethod
    def window(cls, bits: int, teeth: int) -> Self:
        return cls(teeth, 1, -(-bits // teeth), is_window=True)

    @property
    def name(self) -> str:
        return f"{self.teeth}x{self.blocks}"

    @property
    def entries(self) -> int:
        return self.blocks << self.teeth - 1

    @property
    def tooth_step(self) -> int:
        return 1 if self.is_window else self.columns

    @property
    def column_step(self) -> int:
        return self.teeth if self.is_window else 1

    @cached_property
    def record(self) -> Record:
        names = ("teeth", "blocks", "columns", "tooth_step", "column_step")
        return Record("cs_curve_comb", {name: getattr(self, name) for name in names})

    def places(self, block: int) -> range:
        """Of its teeth, in the lowest column."""
        span = self.teeth * self.tooth_step
        return range(block * span, (block + 1) * span, self.tooth_step)


def table_of(variant: Variant, group: Group, point: Point, comb: Comb) -> Constant:
    """Variants of one form get the same object."""
    encoded = _tables(group, point, comb)
    if variant.form not in encoded:
        values = (value for multiple in _multiples(group, point, comb) for value in group.entry(multiple))
        encoded[variant.form] = Constant(variant.encode(*values), is_in_flash=True)
    return encoded[variant.form]


@lru_cache(maxsize=128)
def _tables(group: Group, point: Point, comb: Comb) -> dict[tuple[int, int], Constant]:
    return {}


@lru_cache(maxsize=128)
def _multiples(group: Group, point: Point, comb: Comb) -> list[Point]:
    doubles, found = _doubles(group, point), []
    for block in range(comb.blocks):
        *lower, top = comb.places(block)
        entries = [doubles[top]]
        for place in lower:
            entries[0] = group.add(entries[0], group.negate(doubles[place]))
        for place in lower:
            entries += [group.add(entry, doubles[place + 1]) for entry in entries]
        found += entries
    return found


@lru_cache(maxsize=16)
def _doubles(group: Group, point: Point) -> list[Point]:
    """As far as any comb reaches."""
    doubles = [point]
    for _ in range(32 * (group.order.words + 1)):
        doubles.append(group.add(doubles[-1], doubles[-1]))
    return doubles

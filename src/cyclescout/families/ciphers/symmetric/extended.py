"""The choice of custom instructions, for the ciphers that have variants with them; see `common/extended.h`."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from cyclescout.common import units
from cyclescout.families.ciphers.symmetric.declaration import Option, Value

_ORDINARY = "ordinary"
_ALIGNING_BYTES = 1020
"""The most that `cs_aligned_state` skips."""


@dataclass(frozen=True)
class Instructions:
    """The custom instructions that a variant uses."""

    names: tuple[str, ...] = ()

    @property
    def value(self) -> str:
        return "-".join(self.names) or _ORDINARY

    @property
    def label(self) -> str:
        if not self.names:
            return "Ordinary instructions"
        return f"With {units.listed([name.upper() for name in self.names])}"

    @property
    def needs(self) -> frozenset[str]:
        return frozenset(self.names)

    @property
    def suffix(self) -> str:
        """Of its routines' names."""
        return "".join(f"_{name}" for name in self.names)

    @property
    def aligning_bytes(self) -> int:
        """What a context that holds the tables grows by."""
        return _ALIGNING_BYTES * ("sbox" in self.names)

    def only(self, name: str) -> Self:
        return type(self)((name,) if name in self.names else ())


def instruction_sets(*names: str) -> tuple[Instructions, ...]:
    """Every subset, from the empty one, so that a target with any of them gets a variant that uses what it has."""
    return tuple(Instructions(subset) for size in range(len(names) + 1) for subset in combinations(names, size))


def instructions_option(name: str, title: str, sets: Iterable[Instructions]) -> Option:
    labels: dict[Value, str] = {instructions.value: instructions.label for instructions in sets}
    description = "The custom instructions that it uses. Plain rotates serve every variant, where the target has them."
    return Option(f"{name}_instructions", f"Instructions of {title}", description, labels, unnamed=_ORDINARY)

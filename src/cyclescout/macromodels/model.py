"""A macromodel: one routine's own cycles on one target, as a piecewise polynomial in its features."""

from collections.abc import Mapping
from dataclasses import dataclass
from operator import le
from typing import Literal

from cyclescout.native.calls import COUNT_COLUMNS, Shape


@dataclass(frozen=True, slots=True)
class Quantity:
    """A size, its remainder, or its excess over another size."""

    size: str
    modulo: int | None = None
    minus: str | None = None

    def of(self, sizes: Mapping[str, int]) -> int:
        value = sizes[self.size]
        return value % self.modulo if self.modulo else value - sizes[self.minus] if self.minus else value

    def __str__(self) -> str:
        if self.modulo:
            return f"({self.size} mod {self.modulo})"
        return f"({self.size} − {self.minus})" if self.minus else self.size


@dataclass(frozen=True, slots=True)
class Bound:
    """The quantity lies from `low` to `high`, inclusive; None leaves that side open."""

    quantity: Quantity
    low: int | None
    high: int | None

    def holds(self, sizes: Mapping[str, int]) -> bool:
        value = self.quantity.of(sizes)
        return (self.low is None or value >= self.low) and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.low == self.high or (self.high == 0 and self.quantity.modulo):
            return f"{self.quantity} = {self.high}"
        if self.low is None or self.high is None:
            return f"{self.quantity} ≤ {self.high}" if self.low is None else f"{self.quantity} ≥ {self.low}"
        return f"{self.low} ≤ {self.quantity} ≤ {self.high}"


@dataclass(frozen=True, slots=True)
class Term:
    """coefficient × the factors, for each call or, if it names an event, for each time that happens."""

    event: str | None
    factors: tuple[Quantity, ...]
    coefficient: float
    standard_error: float
    interval_95: tuple[float, float]

    def __str__(self) -> str:
        names = (*map(str, self.factors), *([self.event] if self.event else []))
        return "·".join((f"{abs(round(self.coefficient, 3)):g}", *names))


@dataclass(frozen=True, slots=True)
class Region:
    bounds: tuple[Bound, ...]
    terms: tuple[Term, ...]
    sample_count: int
    r_squared: float | None
    """None where the cycles do not vary."""

    @property
    def condition(self) -> str:
        return " and ".join(map(str, self.bounds)) or "always"

    @property
    def formula(self) -> str:
        text = " ".join(f"{'−' if term.coefficient < 0 else '+'} {term}" for term in self.terms)
        return text[2:] if text[0] == "+" else "−" + text[2:]


@dataclass(frozen=True, slots=True)
class HeldOutError:
    """Of whole calls, callees included, that the fit never saw."""

    mean_percent: float
    worst_percent: float
    sample_count: int
    unseen_shape_count: int
    """How many combinations of sizes were held out too, besides operands."""


@dataclass(frozen=True, slots=True)
class Macromodel:
    routine: str
    sizes: tuple[str, ...]
    events: tuple[str, ...]
    smallest: Shape
    largest: Shape
    """With `smallest`, the calibrated range of each size."""
    regions: tuple[Region, ...]
    held_out: HeldOutError | None = None

    def covers(self, shape: Shape) -> bool:
        return len(shape) == len(self.sizes) and all(map(le, (*self.smallest, *shape), (*shape, *self.largest)))

    def region_of(self, shape: Shape) -> Region:
        return self._region_of(dict(zip(self.sizes, shape, strict=True)))

    def _region_of(self, sizes: Mapping[str, int]) -> Region:
        for region in self.regions[:-1]:
            for bound in region.bounds:
                if not bound.holds(sizes):
                    break
            else:
                return region
        return self.regions[-1]

    def prices(self, shape: Shape) -> list[float]:
        """The cycles of a call, then of each event, in the columns of a trace."""
        sizes = dict(zip(self.sizes, shape, strict=True))
        prices = [0.0] * COUNT_COLUMNS
        for term in self._region_of(sizes).terms:
            price = term.coefficient
            for factor in term.factors:
                price *= factor.of(sizes)
            prices[1 + self.events.index(term.event) if term.event else 0] += price
        return prices


@dataclass(frozen=True, slots=True)
class Sample:
    """One timed call."""

    shape: Shape
    events: tuple[int, ...]
    cycles: int
    callee_cycles: float
    """What the callees' models account for. The routine's own model is fitted to the rest."""
    estimated_cycles: float
    held_out: bool
    outlier: bool = False
    """A board's reading that is too far from the others to trust. Neither the fit nor its error counts it."""


@dataclass(frozen=True, eq=False)
class Calibration:
    id: str
    """A hash of all that determines it."""
    space: str
    basis: Literal["simulated", "measured"]
    """Where the samples' cycles come from."""
    models: dict[str, Macromodel]
    samples: dict[str, tuple[Sample, ...]]

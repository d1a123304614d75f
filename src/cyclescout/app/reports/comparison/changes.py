"""How a new result differs from a base, and whether that is within the user's limits."""

from dataclasses import dataclass, field
from typing import Literal, Self

from cyclescout.app.reports.comparison.differences import Difference
from cyclescout.common import units
from cyclescout.common.errors import InputError
from cyclescout.common.quantities import NUMBER

Unit = Literal["ms", "cycles", "bytes"]
_PLACES = 2


@dataclass(frozen=True, slots=True)
class Allowances:
    """In percent of the base. None sets no limit."""

    slowdown: float | None = None
    growth: float | None = None

    @classmethod
    def read(cls, slowdown: str | None, growth: str | None) -> Self:
        """As people write them: 5, 2.5 or 5%."""
        return cls(_percent("slowdown", slowdown), _percent("growth", growth))

    @property
    def are_set(self) -> bool:
        return self.slowdown is not None or self.growth is not None

    def on(self, unit: Unit) -> float | None:
        """Time is held, and not cycles, since the clocks may differ."""
        return {"ms": self.slowdown, "bytes": self.growth}.get(unit)


def _percent(noun: str, text: str | None) -> float | None:
    if text is None:
        return None
    if (percent := NUMBER.parse(text.strip().removesuffix("%"))) is None or percent < 0:
        raise InputError(f"The limit on {noun} takes a percentage of 0 or more, as in 5 or 2.5%, not {text[:80]!r}.")
    return percent


@dataclass(frozen=True)
class Change:
    name: str
    unit: Unit
    base: float | None
    new: float | None
    """Each is None where it is not known."""
    limit_percent: float | None = None
    percent: float | None = field(init=False)
    """None too where the base is 0."""
    is_over: bool = field(init=False)

    def __post_init__(self) -> None:
        # Rounded, so that a change of exactly the limit passes whatever floating point makes of it.
        percent = round(100 * self.amount / self.base, 9) if self.base and self.is_known else None
        limit = self.limit_percent
        object.__setattr__(self, "percent", percent)
        object.__setattr__(
            self, "is_over", limit is not None and self.amount > 0 and (percent is None or percent > limit)
        )

    @property
    def is_known(self) -> bool:
        return self.base is not None and self.new is not None

    @property
    def amount(self) -> float:
        return 0 if self.base is None or self.new is None else self.new - self.base

    @property
    def title(self) -> str:
        return f"{self.name} (bytes)" if self.unit == "bytes" else self.name

    def written(self, value: float | None) -> str:
        return units.duration(value) if self.unit == "ms" and value else units.whole(value)

    @property
    def words(self) -> str:
        if not self.amount:
            return "the same" if self.is_known else units.MISSING
        if self.percent is not None and round(self.percent, _PLACES):
            return units.change(self.percent, _PLACES)
        sign, unit = "+" if self.amount > 0 else "−", "" if self.unit == "ms" else f" {self.unit}"
        return f"{sign}{self.written(abs(self.amount))}{unit}"

    @property
    def limit_words(self) -> str:
        if self.limit_percent is None or not self.is_known:
            return ""
        return f"{'over' if self.is_over else 'within'} {self.limit_percent:g} %"


@dataclass(frozen=True)
class Part:
    """A stage that both results have, or a function that ran in either."""

    name: str
    time: Change
    cycles: Change
    ram: Change
    code: Change
    remark: str = ""

    @property
    def growth(self) -> list[Change]:
        return [change for change in (self.time, self.ram, self.code) if change.amount > 0]

    @property
    def has_changed(self) -> bool:
        return bool(self.remark) or any(change.amount for change in (self.time, self.ram, self.code))


@dataclass(frozen=True, slots=True)
class Side:
    id: str
    name: str


@dataclass(frozen=True)
class Comparison:
    kind: Literal["exploration", "measurement"]
    base: Side
    new: Side
    passed: bool | None
    """None where no limit was set."""
    headline: str
    broken_limits: tuple[str, ...]
    grew: tuple[str, ...]
    """The stages or functions that take more time, RAM or code; the one that lost most time first."""
    warnings: tuple[str, ...]
    """Why the two may not be like for like, and what has become worse besides the figures."""
    figures: tuple[Change, ...]
    """Those that the limits are held against."""
    parts: tuple[Part, ...]
    differences: tuple[Difference, ...]
    trust: tuple[str, ...]
    """Of the new result."""

    @property
    def part_noun(self) -> str:
        return "Stage" if self.kind == "exploration" else "Function"

    @property
    def growth_words(self) -> str:
        parts = {part.name: part for part in self.parts}
        named = [
            f"{name} ({', '.join(f'{change.name} {change.words}' for change in parts[name].growth)})"
            for name in self.grew
        ]
        return f"{self.part_noun}s that grew: {units.some_of(named, 8)}." if named else ""

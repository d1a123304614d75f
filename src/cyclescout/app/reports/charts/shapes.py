"""The kinds of chart that `assets/charts.js` can draw."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Role = Literal["cloud", "first", "second", "third", "fourth", "fifth", "winner", "reference"]
"""Chooses a series' colour and its symbol, so that colour is never the only cue."""
PEER_ROLES: tuple[Role, ...] = ("first", "second", "third", "fourth", "fifth")
"""For series of equal standing, in their order."""


class Point(NamedTuple):
    x: float
    y: float
    name: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True)
class Scale:
    title: str
    is_logarithmic: bool = False
    labels: Sequence[str] = ()
    """For a scale of categories, whose values are then places in this list."""
    is_whole: bool = False
    """Whether only whole numbers make sense on it."""


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    role: Role
    points: Sequence[Point]
    style: Literal["dots", "line", "joined", "steps", "bars"] = "dots"


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    caption: str


@dataclass(frozen=True, slots=True)
class Plot(Chart):
    x: Scale
    y: Scale
    series: Sequence[Series]
    kind: str = "plot"


@dataclass(frozen=True, slots=True)
class Parallel(Chart):
    scales: Sequence[Scale]
    """The last one colours the lines."""
    lines: Sequence[tuple[str, Sequence[float]]]
    """Each with its name. The first stands out."""
    kind: str = "parallel"


@dataclass(frozen=True, slots=True)
class Surface(Chart):
    x: Scale
    y: Scale
    height_title: str
    cells: Sequence[tuple[int, int, float]]
    samples: Sequence[tuple[int, int, float]]
    kind: str = "surface"


@dataclass(frozen=True, slots=True)
class Flows(Chart):
    links: Sequence[tuple[str, str, float, str]]
    """From, to, how much, and a note."""
    labels: dict[str, str]
    depth: int
    """How many columns of names it has."""
    breadth: int
    """The most names in one column."""
    label_lines: int
    """Of the longest label. These three give it the room that keeps labels apart."""
    kind: str = "flows"


@dataclass(frozen=True, slots=True)
class Bars(Chart):
    x: Scale
    y: Scale
    series: Sequence[tuple[str, Sequence[float | None]]]
    """Each with its name, and a height for each label of `x`."""
    level: float | None = None
    """Where a line is drawn to compare them with."""
    is_stacked: bool = False
    kind: str = "bars"


def rounded(value: float) -> float:
    """Six digits are more than a screen shows, and keep a report small."""
    return float(f"{value:.6g}")


def spans_decades(values: Sequence[float], ratio: float = 50) -> bool:
    return bool(values) and min(values) > 0 and max(values) > ratio * min(values)

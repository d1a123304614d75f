"""What a sweep shows: cost along each dimension, where the winner changes, and which designs are worth their area."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

from cyclescout.explorer.results import Basis
from cyclescout.explorer.sweeps.schema import Setting, Sweep

Point = dict[str, str | int | float | bool | None]
"""An exploration's value on each dimension of its batch."""


@dataclass(frozen=True)
class SweepPlan:
    """What must be remembered of the request."""

    steps: dict[str, list[Setting]]
    areas: dict[str, list[float]]
    """Both by the sweeps' titles. A sweep without areas has no entry."""
    area_unit: str

    @classmethod
    def of(cls, sweeps: Sequence[Sweep], area_unit: str = "") -> Self:
        areas = {sweep.title: sweep.step_areas for sweep in sweeps if sweep.step_areas}
        return cls({sweep.title: sweep.labels for sweep in sweeps}, areas, area_unit)

    def area_at(self, point: Point) -> float | None:
        """The sum over the sweeps that have areas."""
        parts = [areas[self.place_of(point, title)] for title, areas in self.areas.items()]
        return round(sum(parts), 9) if parts else None

    def place_of(self, point: Point, title: str) -> int:
        return next(place for place, step in enumerate(self.steps[title]) if step == point[title])


@dataclass(frozen=True)
class Outcome:
    """One exploration, with each stage's own winner."""

    id: str
    point: Point
    cycles: int
    basis: Basis
    estimated_time_ms: float
    winners: dict[str, str]
    """By stage."""
    fits: bool = field(default=True, kw_only=True)
    """Whether the winners keep the user's limits. A design whose winners do not is never efficient, and beats none."""


@dataclass(frozen=True)
class SweptDesign(Outcome):
    area: float | None
    is_efficient: bool | None
    """No other variant of its target is as small and as fast, and better in one. None without areas."""


@dataclass(frozen=True)
class WinnerChange:
    stage: str
    before: Setting
    after: Setting
    """Two neighbouring steps."""
    winner_before: str
    winner_after: str


@dataclass(frozen=True)
class Curve:
    sweep: str
    at: Point
    """Where all other dimensions stand."""
    ids: list[str]
    """Of its designs, in the order of its steps."""
    changes: list[WinnerChange]


@dataclass(frozen=True)
class SweepResult:
    area_unit: str
    designs: list[SweptDesign]
    curves: list[Curve]


def summarise(plan: SweepPlan, outcomes: Sequence[Outcome]) -> SweepResult:
    """Steps that have no outcome are passed over."""
    designs = [each for rivals in _grouped(outcomes, plan.steps) for each in _judged(plan, rivals)]
    curves = []
    for title in plan.steps:
        for group in _grouped(outcomes, [title]):
            line = sorted(group, key=lambda outcome: plan.place_of(outcome.point, title))
            at = _without(line[0].point, [title])
            curves.append(Curve(title, at, [each.id for each in line], list(_changes(plan, title, line))))
    return SweepResult(plan.area_unit, designs, curves)


def _without(point: Point, names: Collection[str]) -> Point:
    return {name: value for name, value in point.items() if name not in names}


def _grouped(outcomes: Iterable[Outcome], varying: Collection[str]) -> Iterable[list[Outcome]]:
    groups: dict[tuple[object, ...], list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(tuple(_without(outcome.point, varying).values()), []).append(outcome)
    return groups.values()


def _judged(plan: SweepPlan, rivals: Sequence[Outcome]) -> Iterable[SweptDesign]:
    costs: Mapping[str, tuple[float, float]] = {
        each.id: (plan.area_at(each.point) or 0, each.estimated_time_ms) for each in rivals
    }
    for outcome in rivals:
        own = area, time_ms = costs[outcome.id]
        others = (costs[each.id] for each in rivals if each.fits)
        is_beaten = not outcome.fits or any(each != own and each[0] <= area and each[1] <= time_ms for each in others)
        has_area = bool(plan.areas)
        yield SweptDesign(
            **vars(outcome), area=area if has_area else None, is_efficient=not is_beaten if has_area else None
        )


def _changes(plan: SweepPlan, title: str, line: Sequence[Outcome]) -> Iterable[WinnerChange]:
    for first, second in pairwise(line):
        before, after = (plan.steps[title][plan.place_of(each.point, title)] for each in (first, second))
        for stage, winner in first.winners.items():
            if winner != second.winners[stage]:
                yield WinnerChange(stage, before, after, winner, second.winners[stage])

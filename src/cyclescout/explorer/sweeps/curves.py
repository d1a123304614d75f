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
class SweptRun:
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
class SweptDesign(SweptRun):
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


def summarise(plan: SweepPlan, runs: Sequence[SweptRun]) -> SweepResult:
    """Steps that have no run are passed over."""
    designs = [design for rivals in _grouped(runs, plan.steps) for design in _judged(plan, rivals)]
    curves = []
    for title in plan.steps:
        for group in _grouped(runs, [title]):
            line = sorted(group, key=lambda run: plan.place_of(run.point, title))
            at = _without(line[0].point, [title])
            curves.append(Curve(title, at, [run.id for run in line], list(_changes(plan, title, line))))
    return SweepResult(plan.area_unit, designs, curves)


def _without(point: Point, names: Collection[str]) -> Point:
    return {name: value for name, value in point.items() if name not in names}


def _grouped(runs: Iterable[SweptRun], varying: Collection[str]) -> Iterable[list[SweptRun]]:
    groups: dict[tuple[object, ...], list[SweptRun]] = {}
    for run in runs:
        groups.setdefault(tuple(_without(run.point, varying).values()), []).append(run)
    return groups.values()


def _judged(plan: SweepPlan, rivals: Sequence[SweptRun]) -> Iterable[SweptDesign]:
    costs: Mapping[str, tuple[float, float]] = {
        rival.id: (plan.area_at(rival.point) or 0, rival.estimated_time_ms) for rival in rivals
    }
    for run in rivals:
        own = area, time_ms = costs[run.id]
        others = (costs[rival.id] for rival in rivals if rival.fits)
        is_beaten = not run.fits or any(cost != own and cost[0] <= area and cost[1] <= time_ms for cost in others)
        has_area = bool(plan.areas)
        yield SweptDesign(
            **vars(run), area=area if has_area else None, is_efficient=not is_beaten if has_area else None
        )


def _changes(plan: SweepPlan, title: str, line: Sequence[SweptRun]) -> Iterable[WinnerChange]:
    for first, second in pairwise(line):
        before, after = (plan.steps[title][plan.place_of(step.point, title)] for step in (first, second))
        for stage, winner in first.winners.items():
            if winner != second.winners[stage]:
                yield WinnerChange(stage, before, after, winner, second.winners[stage])

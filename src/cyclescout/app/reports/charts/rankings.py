"""Charts of a ranking. Long ones are thinned, and their captions say so."""

from collections.abc import Sequence
from math import isqrt

import numpy as np

from cyclescout.app.reports.charts.shapes import Parallel, Plot, Point, Scale, Series, rounded, spans_decades
from cyclescout.app.reports.columns import Column, filled_columns
from cyclescout.common import units
from cyclescout.explorer.analysis import distinct_programs, pareto_front, varying_axes
from cyclescout.explorer.results import Exploration, Row, StageResult

MAX_POINTS = 900
"""In one chart."""
_MAX_LINES = 450
_CROWDING_RATIO = 10
"""Past it, a linear scale would press the fast rows, which matter most, against the axis."""


def trade_offs(result: Exploration, stage: StageResult, rows: Sequence[Row], limit: int = MAX_POINTS) -> list[Plot]:
    """Time against each other cost."""
    programs = distinct_programs(rows)
    return [_trade_off(result, stage, programs, cost, limit) for cost in filled_columns(rows) if cost.is_cost]


def _trade_off(result: Exploration, stage: StageResult, rows: Sequence[Row], cost: Column, limit: int) -> Plot:
    def points(chosen: Sequence[Row]) -> list[Point]:
        return [
            Point(
                rounded(x), rounded(result.milliseconds(row.cycles)), row.config, f"{row.cycles:,} cycles, {row.basis}"
            )
            for row in chosen
            if (x := cost.number(row)) is not None
        ]

    rows = [row for row in rows if cost.number(row) is not None]
    xs, ys = [cost.number(row) or 0 for row in rows], [row.cycles for row in rows]
    front, cloud = pareto_front(rows, cost.number), [rows[place] for place in _spread(xs, ys, limit)]
    caption = f"Lower left is better. No program beats those on the front ({len(front):,}) on both counts."
    if len(cloud) < len(rows):
        caption += f" Of {len(rows):,} programs, {len(cloud):,} are drawn, each the fastest of its neighbours."
    return Plot(
        f"Time against {cost.title if cost.title.isupper() else cost.title.lower()}",
        caption,
        Scale(cost.heading, spans_decades(xs)),
        Scale("Time (ms)", spans_decades([*ys, stage.conventional.cycles], _CROWDING_RATIO)),
        [
            Series("Programs", "cloud", points(cloud)),
            Series("Pareto front", "first", points(_evenly(front, limit)), "steps"),
            Series("Conventional", "reference", points([stage.conventional])),
            Series("Winner", "winner", points([stage.winner])),
        ],
    )


def _spread(xs: Sequence[float], ys: Sequence[float], limit: int) -> list[int]:
    """The places of at most `limit` points: the first in each cell of the finest grid that allows it."""
    if len(xs) <= limit:
        return list(range(len(xs)))
    logs = np.log1p(np.array([xs, ys], dtype=np.float64))
    shares = (logs - logs.min(axis=1, keepdims=True)) / (np.ptp(logs, axis=1, keepdims=True) * 1.001 + 1e-9)
    side = 8 * isqrt(limit)
    while True:
        columns, lines = (shares * side).astype(np.int64)
        firsts = np.unique(columns * side + lines, return_index=True)[1]
        if len(firsts) <= limit:
            return sorted(firsts.tolist())
        side = side * 4 // 5


def _evenly(rows: Sequence[Row], limit: int) -> Sequence[Row]:
    return rows if len(rows) <= limit else [rows[place * (len(rows) - 1) // (limit - 1)] for place in range(limit)]


def parallel(result: Exploration, stage: StageResult, rows: Sequence[Row], limit: int = MAX_POINTS) -> Parallel | None:
    axes = varying_axes(stage.axes, rows)
    if not axes:
        return None
    limit = min(limit, _MAX_LINES)
    shown = [*rows[: limit // 2], *_evenly(rows[limit // 2 :], limit - limit // 2)]
    places = {axis.name: {choice.value: place for place, choice in enumerate(axis.choices)} for axis in axes}
    lines = [
        (row.config, [*(place[row.parameters[name]] for name, place in places.items()), rounded(milliseconds)])
        for row in shown
        for milliseconds in [result.milliseconds(row.cycles)]
    ]
    caption = "One line a configuration, coloured by its time; the best-ranked is bold. Drag on an axis to pick."
    if len(shown) < len(rows):
        caption += f" Of {len(rows):,}, the best {limit // 2:,} and an even sample of the rest are drawn."
    scales = [Scale(axis.title, labels=[str(choice.value) for choice in axis.choices]) for axis in axes]
    time = Scale("Time (ms)", spans_decades([row.cycles for row in shown]))
    return Parallel("Parallel coordinates", caption, [*scales, time], lines)


def errors(result: Exploration) -> Plot | None:
    """Each checked program's estimate against its simulation or measurement."""
    checked = [
        Point(rounded(result.milliseconds(row.cycles)), rounded(row.error_percent), row.config, stage.name)
        for stage in result.stages
        for row in distinct_programs((*stage.ranking, stage.conventional))
        if row.error_percent is not None
    ]
    if not checked:
        return None
    shown = sorted(checked, key=lambda point: -abs(point.y))[:MAX_POINTS]
    which = (
        "each checked program" if len(shown) == len(checked) else f"the worst {units.counted(len(shown), 'program')}"
    )
    return Plot(
        "Error of the estimates",
        f"One dot for {which}. Above zero, the estimate was too high.",
        Scale("Time (ms)", spans_decades([point.x for point in shown])),
        Scale("Error (%)"),
        [Series("Programs", "first", shown)],
    )


def agreement(a: Exploration, stage_a: StageResult, b: Exploration, stage_b: StageResult) -> Plot | None:
    """The time of each program that two explorations share, in one against the other."""
    in_b = {row.config: row for row in stage_b.ranking}

    def points(rows: Sequence[Row]) -> list[Point]:
        return [
            Point(
                rounded(a.milliseconds(row.estimated_cycles)),
                rounded(b.milliseconds(twin.estimated_cycles)),
                row.config,
            )
            for row in rows
            if (twin := in_b.get(row.config))
        ]

    shared = points(distinct_programs(stage_a.ranking))
    if not shared:
        return None
    xs, ys = [point.x for point in shared], [point.y for point in shared]
    cloud = [shared[place] for place in _spread(xs, ys, MAX_POINTS)]
    ends = min(*xs, *ys), max(*xs, *ys)
    return Plot(
        "The programs that both ranked",
        f"Below the line, a program is faster in B. {len(cloud):,} of {len(shared):,} are drawn.",
        Scale("In A (ms, estimated)", spans_decades(ends)),
        Scale("In B (ms, estimated)", spans_decades(ends)),
        [
            Series("Programs", "cloud", cloud),
            Series("Equal", "reference", [Point(end, end) for end in ends], "line"),
            Series("A's winner", "winner", points([stage_a.winner])),
            Series(
                "B's winner", "first", points([row for row in stage_a.ranking if row.config == stage_b.winner.config])
            ),
        ],
    )

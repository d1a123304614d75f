"""Charts of a batch that sweeps fields of its targets."""

from collections.abc import Callable, Sequence

from cyclescout.app.reports.charts.shapes import PEER_ROLES, Plot, Point, Scale, Series, rounded, spans_decades
from cyclescout.app.reports.matrix import Coordinate, Matrix, coordinate_text
from cyclescout.explorer.sweeps.curves import Curve, SweepResult, SweptDesign

_MAX_CURVES = 3 * len(PEER_ROLES)
"""Of one sweep."""


def sweep_charts(matrix: Matrix) -> list[Plot]:
    """Time along each sweep, and against area where that is given."""
    if not (sweep := matrix.batch.sweep):
        return []
    charts = []
    for title in dict.fromkeys(curve.sweep for curve in sweep.curves):
        curves = [curve for curve in sweep.curves if curve.sweep == title]
        starts = range(0, min(len(curves), _MAX_CURVES), len(PEER_ROLES))
        charts += [_along(matrix, sweep, curves, start) for start in starts]
    if any(design.area is not None for design in sweep.designs):
        charts.append(_against_area(matrix, sweep))
    return charts


def _along(matrix: Matrix, sweep: SweepResult, all_curves: list[Curve], start: int) -> Plot:
    curves, by_id = all_curves[start : start + len(PEER_ROLES)], {design.id: design for design in sweep.designs}
    title = curves[0].sweep
    scale, places = _steps(title, matrix.batch.dimensions[title])
    point = _pointer(matrix, lambda design: places[design.point[title]])
    lines, changed, over_limits = [], [], []
    for curve, role in zip(curves, PEER_ROLES, strict=False):
        designs, new_winners_at = [by_id[key] for key in curve.ids], {change.after for change in curve.changes}
        lines.append(Series(matrix.place_of(curve.at)[:60] or "Time", role, sorted(map(point, designs)), "joined"))
        changed += [point(design) for design in designs if design.point[title] in new_winners_at]
        over_limits += [point(design) for design in designs if not design.fits]
    marks = Series("Breaks a limit", "reference", over_limits), Series("A winner changes", "winner", changed)
    caption = "All stages together, with their winners at each step."
    if len(curves) < len(all_curves):
        caption += f" Curves {start + 1} to {start + len(curves)} of {len(all_curves):,}."
    times = Scale("Time (ms)", spans_decades([dot.y for line in lines for dot in line.points]))
    return Plot(f"Time along {title}", caption, scale, times, [*lines, *(mark for mark in marks if mark.points)])


def _steps(title: str, steps: Sequence[Coordinate]) -> tuple[Scale, dict[Coordinate, float]]:
    """The scale, and each step's place on it. Numbers stand at their values; other steps are spaced evenly."""
    numbers = [step for step in steps if isinstance(step, int | float) and not isinstance(step, bool)]
    if len(numbers) < len(steps):
        return Scale(title, labels=list(map(coordinate_text, steps))), {step: at for at, step in enumerate(steps)}
    is_whole = all(isinstance(number, int) for number in numbers)
    return Scale(title, spans_decades(numbers), is_whole=is_whole), {number: number for number in numbers}


def _against_area(matrix: Matrix, sweep: SweepResult) -> Plot:
    point = _pointer(matrix, lambda design: design.area or 0)
    return Plot(
        "Time against area",
        "A design is beaten if another variant of its target is no larger and no slower. The areas are your own.",
        Scale(f"Area ({sweep.area_unit})" if sweep.area_unit else "Area"),
        Scale("Time (ms)", spans_decades([design.estimated_time_ms for design in sweep.designs])),
        [
            Series(name, role, points)
            for name, role, is_efficient in (("Worth its area", PEER_ROLES[0], True), ("Beaten", PEER_ROLES[1], False))
            if (points := [point(design) for design in sweep.designs if design.is_efficient == is_efficient])
        ],
    )


def _pointer(matrix: Matrix, x: Callable[[SweptDesign], float]) -> Callable[[SweptDesign], Point]:
    def point(design: SweptDesign) -> Point:
        note = f"{design.cycles:,} cycles, {design.basis}; winners {matrix.letters[design.id]}"
        if not design.fits:
            note += "; over your limits"
        return Point(x(design), rounded(design.estimated_time_ms), matrix.place_of(design.point)[:80], note)

    return point

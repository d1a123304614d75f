"""Charts of a batch that sweeps fields of its targets."""

from collections.abc import Callable

from cyclescout.app.reports.charts.shapes import Plot, Point, Role, Scale, Series, rounded, spans_decades
from cyclescout.app.reports.matrix import Matrix, coordinate_text
from cyclescout.explorer.sweeps.curves import Curve, SweepResult, SweptDesign

_ROLES: tuple[Role, ...] = ("first", "second", "third", "reference")
_MAX_CURVES = 12
"""In one chart."""


def sweep_charts(matrix: Matrix) -> list[Plot]:
    """Time along each sweep, and against area where that is given."""
    if not (sweep := matrix.batch.sweep):
        return []
    titles = dict.fromkeys(curve.sweep for curve in sweep.curves)
    charts = [_along(matrix, sweep, [curve for curve in sweep.curves if curve.sweep == title]) for title in titles]
    return charts + ([_against_area(matrix, sweep)] if any(each.area is not None for each in sweep.designs) else [])


def _along(matrix: Matrix, sweep: SweepResult, curves: list[Curve]) -> Plot:
    title, by_id = curves[0].sweep, {design.id: design for design in sweep.designs}
    steps = matrix.batch.dimensions[title]
    lines = [[by_id[each] for each in curve.ids] for curve in curves[:_MAX_CURVES]]
    point = _pointer(matrix, lambda design: steps.index(design.point[title]))
    by_letter: dict[str, list[Point]] = {}
    for design in (design for line in lines for design in line):
        by_letter.setdefault(matrix.letters[design.id], []).append(point(design))
    named = {f"Winners {letter}": points for letter, points in by_letter.items()}
    if len(named) > len(_ROLES):
        others = [each for name in list(named)[len(_ROLES) - 1 :] for each in named.pop(name)]
        named["Others"] = others
    left_out = f" The first {len(lines)} of {len(curves):,} curves are drawn." * (len(lines) < len(curves))
    return Plot(
        f"Time along {title}",
        f"Where the symbol changes, so does a winner.{left_out}",
        Scale(title, labels=[coordinate_text(step) for step in steps]),
        Scale("Time (ms)", spans_decades([design.estimated_time_ms for line in lines for design in line])),
        [
            *(Series("", "cloud", [Point(*point(design)[:2]) for design in line], "line") for line in lines),
            *(Series(name, role, points) for (name, points), role in zip(named.items(), _ROLES, strict=False)),
        ],
    )


def _against_area(matrix: Matrix, sweep: SweepResult) -> Plot:
    point = _pointer(matrix, lambda design: design.area or 0)
    return Plot(
        "Time against area",
        "A design is beaten if another variant of its target is no larger and no slower. The areas are your own.",
        Scale(f"Area ({sweep.area_unit})" if sweep.area_unit else "Area"),
        Scale("Time (ms)", spans_decades([design.estimated_time_ms for design in sweep.designs])),
        [
            Series(name, role, points)
            for name, role, is_efficient in (("Worth its area", _ROLES[0], True), ("Beaten", _ROLES[1], False))
            if (points := [point(design) for design in sweep.designs if design.is_efficient == is_efficient])
        ],
    )


def _pointer(matrix: Matrix, x: Callable[[SweptDesign], float]) -> Callable[[SweptDesign], Point]:
    def point(design: SweptDesign) -> Point:
        note = f"{design.cycles:,} cycles, {design.basis}; winners {matrix.letters[design.id]}"
        note += "; over your limits" * (not design.fits)
        return Point(x(design), rounded(design.estimated_time_ms), matrix.place_of(design.point)[:80], note)

    return point

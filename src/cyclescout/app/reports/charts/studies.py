"""Charts of a study."""

from collections.abc import Callable, Sequence

from cyclescout.app.reports.charts.shapes import Bars, Scale, rounded
from cyclescout.app.reports.study_tables import NO_ROTATES, instruction_heading, short_title, tried_instructions
from cyclescout.explorer.study.results import Finding, StudiedTarget, Study

_SPEED_UP = "Simulated speed-up"


def _bars(
    study: Study,
    title: str,
    caption: str,
    y: Scale,
    names: Sequence[str],
    heights: Sequence[Sequence[float | None]],
    **style: float | bool,
) -> Bars:
    """`heights` has a line for each kernel, with a figure for each name."""
    columns = ([None if value is None else rounded(value) for value in column] for column in zip(*heights, strict=True))
    x = Scale("Kernel", labels=[short_title(kernel) for kernel in study.kernels])
    return Bars(title, caption, x, y, list(zip(names, columns, strict=True)), **style)  # type: ignore[arg-type]


def _on(study: Study, target: StudiedTarget, line: Callable[[Finding], list[float | None]]) -> list[list[float | None]]:
    return [line(kernel.on(target.name)) for kernel in study.kernels]


def speed_ups(study: Study) -> Bars | None:
    if not study.targets[1:]:
        return None
    names = [target.name for target in study.targets[1:]]
    if study.kernels[0].without_rotates:
        names.insert(0, NO_ROTATES)
    heights = [
        [
            *([kernel.findings[0].cycles / kernel.without_rotates.cycles] if kernel.without_rotates else []),
            *(finding.speed_up for finding in kernel.findings[1:]),
        ]
        for kernel in study.kernels
    ]
    is_wide = max(map(max, heights)) > 8 * min(map(min, heights))
    caption = f"Higher is faster; the dashed line is {study.baseline}."
    if is_wide:
        caption += " The scale is logarithmic."
    return _bars(study, "Speed-up by machine", caption, Scale(_SPEED_UP, is_wide), names, heights, level=1)


def gains(study: Study, target: StudiedTarget) -> Bars | None:
    if not (names := tried_instructions(study, target)):
        return None
    heights = _on(study, target, lambda found: [one.speed_up if one else None for one in map(found.gain_of, names)])
    caption = "Higher is faster; the dashed line is the machine without the instruction."
    headings = list(map(instruction_heading, names))
    return _bars(study, "Speed-up by instruction", caption, Scale(_SPEED_UP), headings, heights, level=1)


def bottlenecks(study: Study, target: StudiedTarget) -> Bars | None:
    if not (limits := study.kernels[0].on(target.name).bottlenecks):
        return None
    names = [*(bottleneck.limit.capitalize() for bottleneck in limits), "All"]
    heights = _on(study, target, lambda found: found.percents_of_dataflow)
    caption = "The dataflow machine, with one limit put back. The shorter the bar, the more that limit costs."
    return _bars(study, "Bottlenecks", caption, Scale("Simulated speed (% of dataflow)"), names, heights, level=100)


def mix(study: Study, target: StudiedTarget) -> Bars | None:
    if not (operations := study.kernels[0].on(target.name).mix):
        return None
    heights = _on(study, target, lambda found: [100 * count / sum(found.mix.values()) for count in found.mix.values()])
    names, scale = [name.capitalize() for name in operations], Scale("Simulated instructions (%)")
    return _bars(study, "Operation mix", "Of the variant that is fastest here.", scale, names, heights, is_stacked=True)

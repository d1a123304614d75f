"""Charts of routines: who calls whom, and how a macromodel fits its samples."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from graphlib import TopologicalSorter
from statistics import fmean, pvariance
from textwrap import wrap

from cyclescout.app.reports.charts.shapes import Flows, Plot, Point, Scale, Series, Surface, rounded, spans_decades
from cyclescout.common import units
from cyclescout.explorer.analysis import call_flow
from cyclescout.explorer.analysis.call_flow import Flow
from cyclescout.macromodels.call_graphs import CallEdge
from cyclescout.macromodels.model import Macromodel, Sample

_OWN_CYCLES = "Own cycles of a call"
_LABEL_CHARACTERS = 18


def call_graph(graph: Sequence[CallEdge], title: str = "Call graph") -> Flows:
    flows = call_flow(graph)
    calls: dict[str, float] = defaultdict(float)
    for edge in graph:
        calls[edge.routine] += edge.calls
    labels = {routine: f"{_folded(routine)}\n×{units.whole(count)}" for routine, count in calls.items()}
    columns = Counter(_depths(flows).values())
    return Flows(
        title,
        "Callers stand left of their callees, each with its number of calls. A band is as wide as the estimated "
        "cycles spent in the callee and below it.",
        [
            (flow.caller, flow.routine, round(flow.estimated_cycles), f"{units.whole(flow.calls)} calls")
            for flow in flows
            if flow.caller
        ],
        labels,
        depth=len(columns),
        breadth=max(columns.values()),
        label_lines=max(len(label.splitlines()) for label in labels.values()),
    )


def _folded(routine: str) -> str:
    return "\n".join(wrap(routine.replace("_", "_ "), _LABEL_CHARACTERS)).replace(" ", "")


def _depths(flows: Sequence[Flow]) -> dict[str, int]:
    """Each routine's column: one past that of its deepest caller."""
    callers: dict[str, list[str]] = {flow.routine: [] for flow in flows}
    for flow in flows:
        if flow.caller:
            callers[flow.routine].append(flow.caller)
    depths: dict[str, int] = {}
    for routine in TopologicalSorter(callers).static_order():
        depths[routine] = max((depths[caller] + 1 for caller in callers[routine]), default=0)
    return depths


def fit(model: Macromodel, samples: Sequence[Sample]) -> Plot | Surface:
    """Over two sizes, or else along the one size or the event that varies most."""
    if len(model.sizes) > 1:
        return surface(model, samples)
    if model.sizes:
        return _curve(model, samples, f"Size: {model.sizes[0]}", lambda sample: sample.shape[0])
    if model.events:
        event = max(range(len(model.events)), key=lambda place: pvariance(call.events[place] for call in samples))
        return _curve(model, samples, f"Count of {model.events[event]}", lambda sample: sample.events[event])
    numbers = {id(sample): number for number, sample in enumerate(samples, 1)}
    return _curve(model, samples, "Sample", lambda sample: numbers[id(sample)])


def _curve(model: Macromodel, samples: Sequence[Sample], title: str, x: Callable[[Sample], int]) -> Plot:
    estimates = defaultdict(list)
    for sample in samples:
        estimates[x(sample)].append(sample.estimated_cycles - sample.callee_cycles)
    line = [Point(place, rounded(fmean(cycles))) for place, cycles in sorted(estimates.items())]
    caption = "A call's own cycles are what is left after its callees' models."
    if len(model.sizes) + len(model.events) > 1:
        caption += " The curve takes other events at their mean."
    return Plot(
        "Samples and fitted curve",
        caption,
        Scale(title),
        Scale(_OWN_CYCLES),
        [Series("Model", "reference", line, "line"), *_by_use(model, samples, lambda call: (x(call), _own(call)))],
    )


def surface(model: Macromodel, samples: Sequence[Sample], title: str = "Samples and fitted surface") -> Surface:
    others = Counter(sample.shape[2:] for sample in samples).most_common(1)[0][0]
    by_shape = defaultdict(list)
    for sample in samples:
        if sample.shape[2:] == others and not sample.outlier:
            by_shape[sample.shape].append(sample)
    xs, ys = (sorted({shape[place] for shape in by_shape}) for place in (0, 1))
    events = {
        shape: list(map(fmean, zip(*(call.events for call in at), strict=True))) for shape, at in by_shape.items()
    }

    def modelled(x: int, y: int) -> float:
        nearest = min(by_shape, key=lambda shape: abs(shape[0] - x) + abs(shape[1] - y))
        prices = model.prices((x, y, *others))
        return rounded(sum(price * count for price, count in zip(prices, (1, *events[nearest]), strict=False)))

    held = "".join(f" {name} is {value}." for name, value in zip(model.sizes[2:], others, strict=True))
    return Surface(
        title,
        "Cells are the model and dots the samples' means, on one colour scale: a dot that blends in is well fitted."
        + (" Events are those of the nearest sample." if model.events else "")
        + held,
        Scale(f"Size: {model.sizes[0]}", labels=[str(x) for x in xs]),
        Scale(f"Size: {model.sizes[1]}", labels=[str(y) for y in ys]),
        _OWN_CYCLES,
        [(column, line, modelled(x, y)) for column, x in enumerate(xs) for line, y in enumerate(ys)],
        [(xs.index(shape[0]), ys.index(shape[1]), rounded(fmean(map(_own, at)))) for shape, at in by_shape.items()],
    )


def residuals(model: Macromodel, samples: Sequence[Sample]) -> Plot:
    def error(sample: Sample) -> tuple[float, float]:
        return sample.cycles, round(100 * (sample.estimated_cycles / max(sample.cycles, 1) - 1), 4)

    return Plot(
        "Residuals",
        "The error of each whole call, callees included. The fit never saw the held-out ones.",
        Scale("Cycles of the whole call", spans_decades([sample.cycles for sample in samples])),
        Scale("Error (%)"),
        _by_use(model, samples, error),
    )


def _own(sample: Sample) -> float:
    return sample.cycles - sample.callee_cycles


def _by_use(model: Macromodel, samples: Sequence[Sample], at: Callable[[Sample], tuple[float, float]]) -> list[Series]:
    def points(is_wanted: Callable[[Sample], bool]) -> list[Point]:
        return [
            Point(x, rounded(y), note=", ".join(f"{name} {value}" for name, value in features))
            for sample in samples
            if is_wanted(sample)
            for x, y in [at(sample)]
            for features in [zip((*model.sizes, *model.events), (*sample.shape, *sample.events), strict=False)]
        ]

    uses = (
        Series("Fitted", "first", points(lambda sample: not (sample.held_out or sample.outlier))),
        Series("Held out", "second", points(lambda sample: sample.held_out and not sample.outlier)),
        Series("Outliers, left out", "third", points(lambda sample: sample.outlier)),
    )
    return [series for series in uses if series.points]

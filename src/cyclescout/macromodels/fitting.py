"""Fits every routine from pairs of trace and cycles, which is all that a board's counter could give.

Callees come first. Their models price the rest of each trace, and the routine's own model is fitted to what remains.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.progress import Progress, silent
from cyclescout.macromodels.constant import fit_constant
from cyclescout.macromodels.model import HeldOutError, Macromodel, Region, Sample
from cyclescout.macromodels.plan import Stimulus
from cyclescout.native.calls import COUNT_COLUMNS
from cyclescout.native.tracer import Features, Shape, Traces

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_CLEARED_ERROR = 0.1


def fit_models(
    stimuli: Sequence[Stimulus],
    traces: Traces,
    cycles: Sequence[int],
    progress: Progress = silent,
    *,
    noisy: bool = False,
) -> tuple[dict[str, Macromodel], dict[str, tuple[Sample, ...]]]:
    """`traces` and `cycles` are those of the stimuli, in their order. Outliers are set aside if they are `noisy`."""
    total = np.array(cycles, dtype=float)
    held_out = np.array([stimulus.held_out for stimulus in stimuli])
    is_outermost = np.array([cell.caller is None for cell in traces.cells])[traces.cell_numbers]
    events = np.zeros((len(stimuli), COUNT_COLUMNS - 1))
    events[traces.runs[is_outermost]] = traces.counts[is_outermost, 1:]
    rows_by_routine: dict[str, list[int]] = {}
    for row, stimulus in enumerate(stimuli):
        rows_by_routine.setdefault(stimulus.routine, []).append(row)

    models, samples = {}, {}
    estimated = np.zeros(len(stimuli))
    for done, routine in enumerate(_callees_first(traces), 1):
        rows, features = np.array(rows_by_routine[routine]), traces.features[routine]
        callees, outliers = estimated[rows], np.zeros(len(rows), dtype=bool)
        if noisy:
            from cyclescout.macromodels.outliers import find_outliers

            outliers = find_outliers(
                [stimuli[row].shape for row in rows], events[rows], total[rows] - callees, total[rows]
            )
        fitted = rows[~held_out[rows] & ~outliers]
        shapes = [stimuli[row].shape for row in fitted]
        regions = _regions(features, shapes, events[fitted], (total - estimated)[fitted], total[fitted])
        smallest, largest = (tuple(map(pick, zip(*shapes, strict=True))) for pick in (min, max))
        model = Macromodel(routine, features.sizes, features.events, smallest, largest, regions)
        estimated += _price_routine(model, traces)
        # Regions explain some readings that one polynomial could not.
        outliers &= ~np.isclose(estimated[rows], total[rows], rtol=_CLEARED_ERROR)

        counted = events[rows, : len(features.events)].astype(int).tolist()
        priced = np.round(np.column_stack([callees, estimated[rows]]), 2).tolist()
        samples[routine] = tuple(
            Sample(stimuli[row].shape, tuple(counts), cycles[row], in_callees, in_all, stimuli[row].held_out, outlier)
            for row, counts, (in_callees, in_all), outlier in zip(rows, counted, priced, outliers.tolist(), strict=True)
        )
        models[routine] = replace(model, held_out=_held_out_error(samples[routine]))
        progress("fit", done, len(traces.features))
    return dict(sorted(models.items())), samples


def _regions(
    features: Features, shapes: Sequence[Shape], events: Floats, own_cycles: Floats, total_cycles: Floats
) -> tuple[Region, ...]:
    if not features.sizes and not features.events:
        return (fit_constant(own_cycles, total_cycles),)
    # scikit-learn and statsmodels take a second to import.
    from cyclescout.macromodels.regression import fit_regions

    return fit_regions(features, shapes, events, own_cycles, total_cycles)


def _callees_first(traces: Traces) -> list[str]:
    callees: dict[str, list[str]] = {routine: [] for routine in sorted(traces.features)}
    for cell in traces.cells:
        if cell.caller:
            callees[cell.caller].append(cell.routine)
    return list(TopologicalSorter(callees).static_order())


def _price_routine(model: Macromodel, traces: Traces) -> Floats:
    """What the routine's own cycles add to each run."""
    shapes, shape_numbers, entries = _uses(traces)[model.routine]
    prices = np.array([model.prices(shape) for shape in shapes])
    cycles = np.einsum("ij,ij->i", traces.counts[entries], prices[shape_numbers])
    return np.bincount(traces.runs[entries], cycles, traces.run_count).astype(np.float64)


@lru_cache(maxsize=3)
def _uses(traces: Traces) -> dict[str, tuple[list[Shape], Indices, Indices]]:
    """By routine: its shapes, which of them each of its entries has, and those entries."""
    shapes: dict[str, dict[Shape, int]] = {routine: {} for routine in traces.features}
    places = {routine: place for place, routine in enumerate(shapes)}
    of_cell = [
        (places[routine], shapes[routine].setdefault(shape, len(shapes[routine]))) for _, routine, shape in traces.cells
    ]
    routines, shape_numbers = np.array(of_cell, np.intp)[traces.cell_numbers].T
    entries = {routine: np.flatnonzero(routines == place) for routine, place in places.items()}
    return {routine: (list(shapes[routine]), shape_numbers[own], own) for routine, own in entries.items()}


def _held_out_error(samples: Sequence[Sample]) -> HeldOutError | None:
    tested = [sample for sample in samples if sample.held_out and not sample.outlier]
    if not tested:
        return None
    errors = [100 * abs(sample.estimated_cycles / sample.cycles - 1) for sample in tested]
    unseen = {sample.shape for sample in tested} - {sample.shape for sample in samples if not sample.held_out}
    return HeldOutError(round(sum(errors) / len(errors), 4), round(max(errors), 4), len(errors), len(unseen))

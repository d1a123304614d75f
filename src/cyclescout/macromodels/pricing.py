"""Prices traces with macromodels."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import InputError
from cyclescout.macromodels.model import Macromodel
from cyclescout.native.tracer import Shape, Traces
from cyclescout.native.tracer.traces import COUNT_COLUMNS


def uncovered(traces: Traces, models: Mapping[str, Macromodel]) -> list[tuple[str, Shape]]:
    """What the traces use and the models were not calibrated for."""
    used = {(cell.routine, cell.shape) for cell in traces.cells}
    return sorted(
        (routine, shape) for routine, shape in used if routine not in models or not models[routine].covers(shape)
    )


def estimate(traces: Traces, models: Mapping[str, Macromodel]) -> NDArray[np.float64]:
    """Each run's cycles."""
    return traces.sum_by_run(entry_cycles(traces, models))


def entry_cycles(traces: Traces, models: Mapping[str, Macromodel]) -> NDArray[np.float64]:
    """The cycles of each entry of the traces."""

    @cache
    def prices(routine: str, shape: Shape) -> list[float]:
        model = models.get(routine)
        if model is None or not model.covers(shape):
            sizes = ", ".join(
                f"{name} = {size}" for name, size in zip(traces.features[routine].sizes, shape, strict=True)
            )
            raise InputError(f"The calibration does not cover {routine}({sizes}), and is never extrapolated.")
        return model.prices(shape)

    table = np.array([prices(cell.routine, cell.shape) for cell in traces.cells]).reshape(-1, COUNT_COLUMNS)
    cycles: NDArray[np.float64] = np.einsum("ij,ij->i", traces.counts, table.take(traces.cell_numbers, axis=0))
    return cycles

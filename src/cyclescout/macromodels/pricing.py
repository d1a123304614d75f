"""Prices traces with macromodels."""

from collections.abc import Mapping
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.errors import InputError
from cyclescout.macromodels.model import Macromodel
from cyclescout.native.calls import COUNT_COLUMNS
from cyclescout.native.tracer import Cell, Shape, Traces

_ROW = Struct(f"{COUNT_COLUMNS}d")


def uncovered(traces: Traces, models: Mapping[str, Macromodel]) -> list[tuple[str, Shape]]:
    """What the traces use and the models were not calibrated for."""
    used = {(cell.routine, cell.shape) for cell in traces.cells}
    return sorted(
        (routine, shape) for routine, shape in used if routine not in models or not models[routine].covers(shape)
    )


class PriceList:
    """What the models charge for each routine at each of its sizes. Stages meet much the same ones."""

    def __init__(self, models: Mapping[str, Macromodel]) -> None:
        self._models = models
        self._prices: dict[tuple[str, Shape], bytes] = {}

    def estimate(self, traces: Traces) -> NDArray[np.float64]:
        """Each run's cycles."""
        return traces.sum_by_run(self.entry_cycles(traces))

    def entry_cycles(self, traces: Traces) -> NDArray[np.float64]:
        """The cycles of each entry of the traces."""
        rows = [self._prices.get(cell[1:]) or self._add(cell, traces) for cell in traces.cells]
        table = np.frombuffer(b"".join(rows)).reshape(-1, COUNT_COLUMNS)
        cycles: NDArray[np.float64] = np.einsum("ij,ij->i", traces.counts, table.take(traces.cell_numbers, axis=0))
        return cycles

    def _add(self, cell: Cell, traces: Traces) -> bytes:
        _, routine, shape = cell
        model = self._models.get(routine)
        if model is None or not model.covers(shape):
            names = traces.features[routine].sizes
            sizes = ", ".join(f"{name} = {size}" for name, size in zip(names, shape, strict=True))
            raise InputError(f"The calibration does not cover {routine}({sizes}), and is never extrapolated.")
        row = self._prices[routine, shape] = _ROW.pack(*model.prices(shape))
        return row


def estimate(traces: Traces, models: Mapping[str, Macromodel]) -> NDArray[np.float64]:
    """Each run's cycles."""
    return PriceList(models).estimate(traces)

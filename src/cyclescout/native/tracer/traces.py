"""How often each routine ran, and on what. A trace knows no target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.arrays import pack_arrays, unpack_arrays
from cyclescout.native.calls import COUNT_COLUMNS, Shape


@dataclass(frozen=True, slots=True)
class Features:
    """The names in a routine's declaration."""

    sizes: tuple[str, ...]
    events: tuple[str, ...]


class Cell(NamedTuple):
    caller: str | None
    routine: str
    shape: Shape


@dataclass(frozen=True, eq=False)
class Traces:
    """A sparse table of runs by cells. Entry i says that run `runs[i]` had `counts[i]` in `cells[cell_numbers[i]]`."""

    run_count: int
    features: Mapping[str, Features]
    cells: Sequence[Cell]
    runs: NDArray[np.int64]
    cell_numbers: NDArray[np.int64]
    counts: NDArray[np.float64]
    """Not whole numbers where kernels were sampled."""

    def sum_by_run(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """Add up one value an entry."""
        return np.bincount(self.runs, values, self.run_count).astype(np.float64)

    def calls_by_shape(self) -> dict[str, dict[Shape, float]]:
        """Each routine's calls over all runs."""
        found: dict[str, dict[Shape, float]] = {}
        calls = np.bincount(self.cell_numbers, self.counts[:, 0], len(self.cells))
        for cell, count in zip(self.cells, calls.tolist(), strict=True):
            shapes = found.setdefault(cell.routine, {})
            shapes[cell.shape] = shapes.get(cell.shape, 0) + count
        return found

    def to_bytes(self) -> bytes:
        features = {name: (declared.sizes, declared.events) for name, declared in self.features.items()}
        runs = self.runs.astype(np.min_scalar_type(self.run_count))
        cell_numbers = self.cell_numbers.astype(np.min_scalar_type(len(self.cells)))
        # Leaving out the zeros saves most of what compression would, in a tenth of the time.
        counts = self.counts.ravel()
        is_counted = counts != 0
        arrays = runs, cell_numbers, np.packbits(is_counted), counts.compress(is_counted)
        return pack_arrays([self.run_count, features, self.cells], *arrays, level=0)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        (run_count, features, cells), (runs, cell_numbers, is_counted, counted) = unpack_arrays(content)
        counts = np.zeros((len(runs), COUNT_COLUMNS))
        counts.ravel()[np.flatnonzero(np.unpackbits(is_counted).view(bool))] = counted
        return cls(
            run_count,
            {name: Features(tuple(sizes), tuple(events)) for name, (sizes, events) in features.items()},
            [Cell(caller, routine, tuple(shape)) for caller, routine, shape in cells],
            runs.astype(np.int64),
            cell_numbers.astype(np.int64),
            counts,
        )

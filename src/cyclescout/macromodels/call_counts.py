"""Who called whom in each program, and how often."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from cyclescout.macromodels.call_graphs import CallGraphs, Pair
from cyclescout.native.tracer import Traces


class CallCounts:
    """Call graphs without their cycles, which are all that a target changes."""

    def __init__(self, programs: Sequence[str], traces: Traces) -> None:
        """`programs` names the traces' runs."""
        numbers: dict[tuple[str | None, str], int] = {}
        of_cell = np.array([numbers.setdefault((cell.caller, cell.routine), len(numbers)) for cell in traces.cells])
        edges = traces.runs * len(numbers) + of_cell[traces.cell_numbers]
        is_edge = np.zeros(len(programs) * len(numbers), bool)
        is_edge[edges] = True
        places = np.flatnonzero(is_edge)
        self._edge_of_entry = (np.cumsum(is_edge) - 1).take(edges)
        runs, self._pair_numbers = np.divmod(places, len(numbers))
        self._places = {program: place for place, program in enumerate(programs)}
        self._calls = list(numbers)
        self._pairs = [Pair(caller, routine, traces.features[routine].events) for caller, routine in numbers]
        self._starts = np.searchsorted(runs, np.arange(len(programs) + 1))
        self._counts = np.column_stack([self._sum_by_edge(column) for column in traces.counts.T])

    def calls_made(self, program: str) -> frozenset[tuple[str | None, str]]:
        """Each caller with each of its callees."""
        place = self._places[program]
        numbers = self._pair_numbers[self._starts[place] : self._starts[place + 1]]
        return frozenset(map(self._calls.__getitem__, numbers.tolist()))

    def depths(self, frames: Callable[[str], int], least: Callable[[str], int]) -> dict[str, list[int]]:
        """By routine, in each program: its frame and its deepest callee's depth, or the least if that is more."""
        routines = {routine: place for place, routine in enumerate(dict.fromkeys(name for _, name in self._calls))}
        program_count = len(self._places)
        # An outermost call is taken as one from the routine to itself that adds nothing.
        pairs = [(routines[by or to], routines[to], frames(by) if by else 0) for by, to in self._calls]
        callers, callees, added = np.array(pairs).T.take(self._pair_numbers, axis=1)
        programs = np.repeat(np.arange(program_count), np.diff(self._starts))
        callers, callees = callers * program_count + programs, callees * program_count + programs
        depths = np.repeat([least(routine) for routine in routines], program_count)
        for _ in routines:
            deepened = depths.take(callees) + added
            is_deeper = deepened > depths.take(callers)
            if not is_deeper.any():
                break
            np.maximum.at(depths, callers[is_deeper], deepened[is_deeper])
        return dict(zip(routines, depths.reshape(-1, program_count).tolist(), strict=True))

    def by_program(self) -> tuple[list[str], NDArray[np.float64]]:
        """The routines, and each program's calls to each."""
        routines = list(dict.fromkeys(routine for _, routine in self._calls))
        columns = np.array([routines.index(routine) for _, routine in self._calls])
        rows = np.repeat(np.arange(len(self._places)), np.diff(self._starts))
        counts = np.zeros((len(self._places), len(routines)))
        np.add.at(counts, (rows, columns[self._pair_numbers]), self._counts[:, 0])
        return routines, counts

    def priced(self, entry_cycles: NDArray[np.float64]) -> CallGraphs:
        sums = np.column_stack([self._sum_by_edge(entry_cycles), self._counts])
        return CallGraphs(list(self._places), self._pairs, self._starts, self._pair_numbers, sums)

    def _sum_by_edge(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(self._edge_of_entry, values).astype(np.float64).round(2)

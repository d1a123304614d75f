"""Each estimate, broken down by who called whom."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cyclescout.common.arrays import pack_arrays, unpack_arrays
from cyclescout.native.tracer import Traces


@dataclass(frozen=True, slots=True)
class CallEdge:
    """All the calls from one routine to another, in one program. Sampled kernels make some counts fractional."""

    caller: str | None
    routine: str
    calls: float
    estimated_cycles: float
    """The callee's own, without those of the routines that it calls."""
    events: dict[str, float]


@dataclass(frozen=True, slots=True)
class RoutineCost:
    routine: str
    calls: float
    estimated_cycles: float
    events: dict[str, float]


class _Pair(NamedTuple):
    caller: str | None
    routine: str
    events: Sequence[str]


class CallGraphs(Mapping[str, tuple[CallEdge, ...]]):
    """By program, costliest edge first. They stay arrays until one is asked for."""

    def __init__(
        self,
        programs: Sequence[str],
        pairs: Sequence[_Pair],
        starts: NDArray[np.int64],
        pair_numbers: NDArray[np.int64],
        sums: NDArray[np.float64],
    ) -> None:
        self._places = {program: place for place, program in enumerate(programs)}
        self._pairs = pairs
        self._starts = starts
        self._pair_numbers = pair_numbers
        self._sums = sums

    def __getitem__(self, program: str) -> tuple[CallEdge, ...]:
        span = self._span(program)
        edges = []
        for number, (cycles, calls, *events) in zip(self._pair_numbers[span], self._sums[span].tolist(), strict=True):
            caller, routine, names = self._pairs[number]
            edges.append(CallEdge(caller, routine, calls, cycles, dict(zip(names, events, strict=False))))
        return tuple(sorted(edges, key=lambda edge: -edge.estimated_cycles))

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def to_bytes(self) -> bytes:
        return pack_arrays([list(self._places), self._pairs], self._starts, self._pair_numbers, self._sums)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        (programs, pairs), arrays = unpack_arrays(content)
        return cls(programs, [_Pair(*pair) for pair in pairs], *arrays)

    def _span(self, program: str) -> slice:
        place = self._places[program]
        return slice(self._starts[place], self._starts[place + 1])


class CallCounts:
    """Call graphs without their cycles, which are all that a target changes."""

    def __init__(self, programs: Sequence[str], traces: Traces) -> None:
        """`programs` names the traces' runs."""
        numbers: dict[tuple[str | None, str], int] = {}
        of_cell = np.array([numbers.setdefault((cell.caller, cell.routine), len(numbers)) for cell in traces.cells])
        edges = traces.runs * len(numbers) + of_cell[traces.cell_numbers]
        places, self._edge_of_entry = np.unique(edges, return_inverse=True)
        runs, self._pair_numbers = np.divmod(places, len(numbers))
        self._places = {program: place for place, program in enumerate(programs)}
        self._calls = list(numbers)
        self._pairs = [_Pair(caller, routine, traces.features[routine].events) for caller, routine in numbers]
        self._starts = np.searchsorted(runs, np.arange(len(programs) + 1))
        self._counts = np.column_stack([self._sum_by_edge(column) for column in traces.counts.T])

    def calls_made(self, program: str) -> frozenset[tuple[str | None, str]]:
        """Each caller with each of its callees."""
        place = self._places[program]
        numbers = self._pair_numbers[self._starts[place] : self._starts[place + 1]]
        return frozenset(map(self._calls.__getitem__, numbers.tolist()))

    def priced(self, entry_cycles: NDArray[np.float64]) -> CallGraphs:
        sums = np.column_stack([self._sum_by_edge(entry_cycles), self._counts])
        return CallGraphs(list(self._places), self._pairs, self._starts, self._pair_numbers, sums)

    def _sum_by_edge(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.bincount(self._edge_of_entry, values).astype(np.float64).round(2)


def by_routine(graph: Iterable[CallEdge]) -> list[RoutineCost]:
    """Summed over callers, costliest first."""
    grouped: dict[str, list[CallEdge]] = {}
    for edge in graph:
        grouped.setdefault(edge.routine, []).append(edge)
    costs = (
        RoutineCost(
            routine,
            round(sum(edge.calls for edge in edges), 2),
            round(sum(edge.estimated_cycles for edge in edges), 2),
            {event: round(sum(edge.events[event] for edge in edges), 2) for event in edges[0].events},
        )
        for routine, edges in grouped.items()
    )
    return sorted(costs, key=lambda cost: -cost.estimated_cycles)

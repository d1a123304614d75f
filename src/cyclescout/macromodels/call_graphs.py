"""Each estimate, broken down by who called whom. Showing a result needs no NumPy, so that is imported late."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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


class Pair(NamedTuple):
    caller: str | None
    routine: str
    events: Sequence[str]


class CallGraphs(Mapping[str, tuple[CallEdge, ...]]):
    """By program, costliest edge first. They stay arrays until one is asked for."""

    def __init__(
        self,
        programs: Sequence[str],
        pairs: Sequence[Pair],
        starts: "NDArray[np.int64]",
        pair_numbers: "NDArray[np.int64]",
        sums: "NDArray[np.float64]",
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
        from cyclescout.common.arrays import pack_arrays

        return pack_arrays([list(self._places), self._pairs], self._starts, self._pair_numbers, self._sums)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        from cyclescout.common.arrays import unpack_arrays

        (programs, pairs), arrays = unpack_arrays(content)
        return cls(programs, [Pair(*pair) for pair in pairs], *arrays)

    def _span(self, program: str) -> slice:
        place = self._places[program]
        return slice(self._starts[place], self._starts[place + 1])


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

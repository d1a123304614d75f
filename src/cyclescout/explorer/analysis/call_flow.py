"""What a call graph says: how cycles flow from callers to callees, and how often look-ups hit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from cyclescout.macromodels.call_graphs import CallEdge, by_routine


@dataclass(frozen=True, slots=True)
class Flow:
    caller: str | None
    routine: str
    calls: float
    estimated_cycles: float
    """With those of the routines below it, which its callers share by their calls, as in gprof."""


@dataclass(frozen=True, slots=True)
class CacheUse:
    routine: str
    lookups: float
    hits: float

    @property
    def hit_percent(self) -> float:
        return 100 * self.hits / self.lookups


def call_flow(graph: Sequence[CallEdge]) -> list[Flow]:
    """The graph without its loops: a recursive call's cycles go to the call that entered the recursion."""
    callees: dict[str | None, list[CallEdge]] = defaultdict(list)
    for edge in graph:
        callees[edge.caller].append(edge)
    forward: list[CallEdge] = []
    below: dict[str | None, float] = defaultdict(float)
    calls: dict[str, float] = defaultdict(float)
    visited: set[str] = set()

    def visit(path: tuple[str | None, ...]) -> None:
        for edge in callees[path[-1]]:
            if edge.routine in path:
                below[edge.routine] += edge.estimated_cycles
                continue
            if edge.routine not in visited:
                visited.add(edge.routine)
                visit((*path, edge.routine))
            calls[edge.routine] += edge.calls
            forward.append(edge)

    visit((None,))
    # Every edge stands after all those below it, so a routine's sum is whole before it is shared out.
    flows = []
    for edge in forward:
        cycles = edge.estimated_cycles + below[edge.routine] * edge.calls / (calls[edge.routine] or 1)
        below[edge.caller] += cycles
        flows.append(Flow(edge.caller, edge.routine, edge.calls, cycles))
    return sorted(flows, key=lambda flow: -flow.estimated_cycles)


def cache_uses(graph: Sequence[CallEdge]) -> list[CacheUse]:
    """A routine stands for a software cache if it counts the event `misses`."""
    return [
        CacheUse(cost.routine, cost.calls, cost.calls - cost.events["misses"])
        for cost in by_routine(graph)
        if "misses" in cost.events and cost.calls
    ]

"""What a run reveals of its data through its branches, its addresses and its timing."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from cyclescout.native.calls import Run
from cyclescout.native.meters.simulator.engine import Checkpoint, Observer

EventKind = Literal["branch", "address", "timing"]
EVENT_KINDS: tuple[EventKind, ...] = ("branch", "address", "timing")
_CHECKPOINTS = 1 << 17


@dataclass(frozen=True, slots=True)
class Observation:
    """Equal for two runs that take the same branches, use the same addresses, and spend their cycles alike."""

    cycles: int
    branch_digest: int
    address_digest: int
    timing_digest: int
    """Of each instruction whose cycles depend on data: one that may end early, or may be skipped in an IT block."""


@dataclass(frozen=True, slots=True)
class Difference:
    """Where two runs first part."""

    kind: EventKind
    function: str | None
    address: int


def first_differing_event(
    watch: Callable[[Run, Observer], object], first: Run, second: Run
) -> tuple[EventKind, int] | None:
    """Its kind and the address of its instruction. One pass over each run finds the stretch, and a second the event."""

    def kept(run: Run, start: int, stride: int) -> list[tuple[int, int, int]]:
        checkpoints = (Checkpoint * _CHECKPOINTS)()
        observer = Observer(next_kept=start, stride=stride, capacity=_CHECKPOINTS, checkpoints=checkpoints)
        watch(run, observer)
        return [(each.digest, each.kind, each.address) for each in checkpoints[: observer.kept]]

    coarse = zip(*(kept(run, _CHECKPOINTS - 1, _CHECKPOINTS) for run in (first, second)), strict=False)
    start = _CHECKPOINTS * sum(one == other for one, other in coarse)
    for one, other in zip_longest(*(kept(run, start, 1) for run in (first, second))):
        if one != other:
            _, kind, address = one or other
            return EVENT_KINDS[kind], address
    return None

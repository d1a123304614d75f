"""What a run reveals of its data through its branches, its addresses and its timing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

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
    watch: Callable[[Run, Observer], bool], first: Run, second: Run
) -> tuple[EventKind, int] | None:
    """Its kind and the address of its instruction. One pass over each run finds the stretch, and a second the event.

    `watch` says whether the run came to its end. Runs that it cut short are compared as far as both went.
    """
    ended = []

    def kept(run: Run, start: int, stride: int) -> NDArray[np.void]:
        checkpoints = (Checkpoint * _CHECKPOINTS)()
        observer = Observer(next_kept=start, stride=stride, capacity=_CHECKPOINTS, checkpoints=checkpoints)
        ended.append(watch(run, observer))
        return np.frombuffer(memoryview(checkpoints), np.dtype(Checkpoint), observer.kept)

    start = _CHECKPOINTS * _equal_count(*(kept(run, _CHECKPOINTS - 1, _CHECKPOINTS) for run in (first, second)))
    one, other = (kept(run, start, 1) for run in (first, second))
    equal = _equal_count(one, other)
    rests = [events[equal] for events in (one, other) if equal < len(events)]
    if len(rests) == 2 or (rests and all(ended)):
        return EVENT_KINDS[rests[0]["kind"]], int(rests[0]["address"])
    return None


def _equal_count(one: NDArray[np.void], other: NDArray[np.void]) -> int:
    """Each digest covers all events before it, so those that are equal come first."""
    length = min(len(one), len(other))
    return int(np.count_nonzero(one[:length] == other[:length]))

"""The stack that a run could have used with other data, from the calls that it made and those that it could have."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cyclescout.native.calls import Run
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator import DEFAULT_CYCLE_LIMIT, Called, Simulator
from cyclescout.native.toolchain.image import Image


class StackUse:
    """Other data may take a branch that the run did not, such as a final subtraction or the doubling of a point.

    So every direct call counts, made or not. The run says where calls through pointers go, and how deep recursion does.
    """

    def __init__(self, image: Image, outermost: Sequence[Called]) -> None:
        self._image = image
        self._calls = list(_all_of(outermost))
        self._seen_bytes: dict[str, int] = {}
        for call in self._calls:
            end = max(each.depth_bytes + self._frame_bytes(each.function) for each in _all_of([call]))
            self._seen_bytes[call.function] = max(end - call.depth_bytes, self._seen_bytes.get(call.function, 0))
        self._needed: dict[str, int] = {}

    def deepest(self, call: Called) -> int:
        """Counted from the outermost call."""
        unmade = self._image.callees(call.function) - {callee.function for callee in call.callees}
        own = call.depth_bytes + self._frame_bytes(call.function) + max(map(self._needed_bytes, unmade), default=0)
        return max([own, *map(self.deepest, call.callees)])

    def below_calls_of(self, keyed_function: str) -> dict[int, int]:
        """For each first argument that it got: how far below it its callers' work can go."""
        depths: dict[int, int] = {}
        for caller in self._calls:
            for call in (callee for callee in caller.callees if callee.function == keyed_function):
                depths[call.argument] = max(self.deepest(caller) - call.depth_bytes, depths.get(call.argument, 0))
        return depths

    def _needed_bytes(self, function: str) -> int:
        if function not in self._needed:
            # Set first, so that recursion ends.
            seen = self._needed[function] = self._seen_bytes.get(function, 0)
            below = max(map(self._needed_bytes, sorted(self._image.callees(function))), default=0)
            self._needed[function] = max(seen, self._frame_bytes(function) + below)
        return self._needed[function]

    def _frame_bytes(self, function: str) -> int:
        return self._image.compilation.frame_bytes.get(function, 0)


def simulate_at_worst(simulator: Simulator, run: Run, cycle_limit: int = DEFAULT_CYCLE_LIMIT) -> Simulation:
    """Its `stack_bytes` hold for any data."""
    found, outermost = simulator.record_calls(run, cycle_limit)
    use = StackUse(simulator.image, outermost)
    needed = max(use.deepest(call) for call in outermost if call.function == run.call.routine)
    # A wipe goes deeper than its frame says.
    return replace(found, stack_bytes=max(needed, found.stack_bytes))


def _all_of(calls: Iterable[Called]) -> Iterator[Called]:
    for call in calls:
        yield call
        yield from _all_of(call.callees)

"""The instruction-set simulator: Unicorn executes the compiled code, and our timing model counts its cycles."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Final

from cyclescout.common.cache import digest, folder_digest
from cyclescout.common.errors import RunawayError
from cyclescout.native import isa
from cyclescout.native.calls import Run
from cyclescout.native.library import PUBLIC_KEY, ROUTINE_PREFIX, Part, source_hash
from cyclescout.native.meters import Simulation
from cyclescout.native.meters.simulator.costing import BlockCoster
from cyclescout.native.meters.simulator.custom import semantics_hash
from cyclescout.native.meters.simulator.engine import Observer
from cyclescout.native.meters.simulator.machine import Machine
from cyclescout.native.meters.simulator.observation import Difference, Observation, first_differing_event
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.firmware import build_fingerprint, library_image
from cyclescout.native.toolchain.image import Image

__all__ = ["DEFAULT_CYCLE_LIMIT", "Difference", "Observation", "Simulator"]

DEFAULT_CYCLE_LIMIT = 10**10


class _Machines:
    """Each thread borrows one of its own."""

    def __init__(self, coster: BlockCoster) -> None:
        self.coster = coster
        self._idle: SimpleQueue[Machine] = SimpleQueue()

    @contextmanager
    def borrowed(self) -> Iterator[Machine]:
        try:
            machine = self._idle.get_nowait()
        except Empty:
            machine = Machine(self.coster)
        # A machine whose run failed is dropped, with whatever state that left.
        yield machine
        self._idle.put(machine)


@dataclass(frozen=True)
class _Loaded:
    timing: _Machines
    observing: _Machines


class Simulator:
    """Runs the library, or another image, on a target. Threads may share it."""

    basis: Final = "simulated"

    def __init__(self, target: Target, image: Image | None = None, *, routine_prefix: str = ROUTINE_PREFIX) -> None:
        """A function whose name lacks the prefix is charged to its caller.

        Without an image, each part of the library is built when a run first needs it.
        """
        self.target = target
        self.capabilities = target.capabilities
        self._given_image = image
        self._routine_prefix = routine_prefix
        self._loaded: dict[Part, _Loaded] = {}
        self._loading = Lock()

    @property
    def image(self) -> Image:
        return self.image_of(PUBLIC_KEY)

    def image_of(self, part: Part) -> Image:
        return self._load(part).timing.coster.image

    def _load(self, part: Part) -> _Loaded:
        with self._loading:
            if part not in self._loaded:
                costing = (self.target, self._given_image or library_image(self.target, part), self._routine_prefix)
                costers = BlockCoster(*costing), BlockCoster(*costing, observes=True)
                self._loaded[part] = _Loaded(*map(_Machines, costers))
            return self._loaded[part]

    @cached_property
    def fingerprint(self) -> str:
        code = (folder_digest(Path(path).parent, ".c", ".h", ".py") for path in (__file__, isa.__file__))
        image = self._given_image
        program = image.digest if image else digest(source_hash(), build_fingerprint(self.target))
        return digest(self.target.cycle_determinants, program, semantics_hash(), *code)

    def simulate(self, run: Run, cycle_limit: int = DEFAULT_CYCLE_LIMIT) -> Simulation:
        """The caches start empty."""
        with self._load(run.part).timing.borrowed() as machine:
            return machine.run(run, cycle_limit)

    def cycles(self, run: Run) -> int:
        """For calibration. A routine mostly runs soon after itself, so caches are warmed by a first run."""
        with self._load(run.part).timing.borrowed() as machine:
            cold = machine.time(run, DEFAULT_CYCLE_LIMIT)
            has_caches = self.target.instruction_cache.size_bytes or self.target.data_cache.size_bytes
            return machine.time(run, DEFAULT_CYCLE_LIMIT, warm=True) if has_caches else cold

    def observe(self, run: Run) -> Observation:
        """Runs whose arguments have the same sizes find them at the same addresses, so they can be compared."""
        observer = Observer()
        with self._load(run.part).observing.borrowed() as machine:
            return Observation(machine.run(run, DEFAULT_CYCLE_LIMIT, observer).cycles, *observer.digests)

    def first_difference(self, first: Run, second: Run, within_cycles: int = DEFAULT_CYCLE_LIMIT) -> Difference | None:
        """Where the runs' observations part, if they do so that soon."""

        def watch(run: Run, observer: Observer) -> bool:
            with self._load(run.part).observing.borrowed() as machine, suppress(RunawayError):
                machine.run(run, within_cycles, observer)
                return True
            return False

        if (event := first_differing_event(watch, first, second)) is None:
            return None
        kind, address = event
        return Difference(kind, self._load(first.part).observing.coster.function_at(address), address)

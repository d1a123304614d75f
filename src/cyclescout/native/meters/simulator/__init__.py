"""The instruction-set simulator: Unicorn executes the compiled code, and our timing model counts its cycles."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Final

from cyclescout.common.cache import digest, folder_digest
from cyclescout.common.errors import RunawayError
from cyclescout.native import calls, isa, targets
from cyclescout.native.calls import Run
from cyclescout.native.library import NO_SOURCES, ROUTINE_PREFIX, Build
from cyclescout.native.meters import OVERLAPS_CALLS, Simulation
from cyclescout.native.meters.simulator.blocks import BlockDescriber, OutsideMemoryError
from cyclescout.native.meters.simulator.call_tree import Called
from cyclescout.native.meters.simulator.costing import BlockCoster
from cyclescout.native.meters.simulator.custom import semantics_hash
from cyclescout.native.meters.simulator.engine import Observer
from cyclescout.native.meters.simulator.machine import Machine
from cyclescout.native.meters.simulator.observation import Difference, Observation, first_differing_event
from cyclescout.native.meters.simulator.out_of_order.blocks import OutOfOrderDescriber
from cyclescout.native.meters.simulator.out_of_order.profile import OPERATIONS, Operation, Profile, profile_of
from cyclescout.native.targets import Target, with_fields
from cyclescout.native.targets.bottlenecks import dataflow_of
from cyclescout.native.toolchain.firmware import build_fingerprint, library_image
from cyclescout.native.toolchain.image import Image

__all__ = [
    "DEFAULT_CYCLE_LIMIT",
    "OPERATIONS",
    "Called",
    "Difference",
    "Observation",
    "Operation",
    "Profile",
    "Simulator",
]

DEFAULT_CYCLE_LIMIT = 10**10
_CALIBRATION_WINDOW = 512


class _Machines:
    """Each thread borrows one of its own."""

    def __init__(self, describer: BlockDescriber) -> None:
        self.describer = describer
        self._idle: SimpleQueue[Machine] = SimpleQueue()

    @contextmanager
    def borrowed(self) -> Iterator[Machine]:
        try:
            machine = self._idle.get_nowait()
        except Empty:
            machine = Machine(self.describer)
        # An error that escapes drops the machine, with whatever state it left. A stop at the cycle limit leaves none.
        yield machine
        self._idle.put(machine)


@dataclass(frozen=True)
class _Loaded:
    timing: _Machines
    observing: _Machines


class Simulator:
    """Runs the library, or another image, on a target. Threads may share it."""

    basis: Final = "simulated"

    def __init__(
        self,
        target: Target,
        image: Image | None = None,
        *,
        routine_prefix: str = ROUTINE_PREFIX,
        packs_flash: bool = False,
    ) -> None:
        """A function whose name lacks the prefix is charged to its caller.

        Without an image, each build is compiled when a run first needs it. The caches then see the code
        that a run uses side by side, as they see a given image's with `packs_flash`.
        """
        self.target = target
        self.capabilities = target.capabilities | {OVERLAPS_CALLS} if target.out_of_order else target.capabilities
        self._given_image = image
        self._packs_flash = packs_flash or image is None
        self._routine_prefix = routine_prefix
        self._loaded: dict[Build, _Loaded] = {}
        self._loading: dict[Build, Lock] = {}

    @property
    def image(self) -> Image:
        """The one that it was given."""
        return self.image_of(NO_SOURCES)

    def image_of(self, build: Build) -> Image:
        return self._load(build).timing.describer.image

    def _load(self, build: Build) -> _Loaded:
        if loaded := self._loaded.get(build):
            return loaded
        with self._loading.setdefault(build, Lock()):
            if build not in self._loaded:
                costing = (self.target, self._given_image or library_image(self.target, build), self._routine_prefix)
                if self.target.out_of_order:
                    machines = _Machines(OutOfOrderDescriber(*costing))
                    self._loaded[build] = _Loaded(machines, machines)
                else:
                    coster = partial(BlockCoster, *costing, packs_flash=self._packs_flash)
                    costers = coster(), coster(observes=True)
                    self._loaded[build] = _Loaded(*map(_Machines, costers))
            return self._loaded[build]

    @cached_property
    def fingerprint(self) -> str:
        packages = (__file__, isa.__file__, targets.__file__)
        code = (folder_digest(Path(path).parent, ".c", ".h", ".py") for path in packages)
        layout = Path(calls.__file__).read_bytes()
        image = self._given_image
        program = image.digest if image else build_fingerprint(self.target)
        return digest(self.target.cycle_determinants, program, semantics_hash(), layout, *code)

    def simulate(self, run: Run, cycle_limit: int = DEFAULT_CYCLE_LIMIT, *, warm: bool = False) -> Simulation:
        """The caches start empty, or as an out-of-order target says. With `warm`, the same run has gone before."""
        with self._load(run.build).timing.borrowed() as machine:
            first = machine.run(run, cycle_limit)
            return machine.run(run, cycle_limit, warm=True) if warm else first

    def simulate_firmware(self, run: Run, cycle_limit: int) -> Simulation:
        """The program may use the core's cycle counters, and a stray access is named by its exact address.

        Both need a look at every access, so only a run that meets either is repeated that slow way.
        """
        with suppress(OutsideMemoryError):
            return self.simulate(run, cycle_limit)
        with self._load(run.build).observing.borrowed() as machine:
            return machine.run(run, cycle_limit)

    def record_calls(
        self, run: Run, cycle_limit: int = DEFAULT_CYCLE_LIMIT, *, keyed_function: str | None = None
    ) -> tuple[Simulation, list[Called]]:
        """Simulate, and give the run's calls, the prelude's too, each with all that it called."""
        with self._load(run.build).timing.borrowed() as machine:
            return machine.record_calls(run, cycle_limit, keyed_function)

    def cycles(self, run: Run) -> int:
        """For calibration. A routine mostly runs soon after itself, so a first run warms caches and predictor.

        On an out-of-order core short routines also overlap their neighbours, so each is timed
        behind itself. The others are long, or the next call waits for their result.
        """
        core = self.target.out_of_order
        if core and core.window is None:
            return self._windowed.cycles(run)
        with self._load(run.build).timing.borrowed() as machine:
            if core and run.build.has_short_routines:
                return machine.time_repeated(run, DEFAULT_CYCLE_LIMIT)
            cold = machine.time(run, DEFAULT_CYCLE_LIMIT)
            has_caches = self.target.instruction_cache.size_bytes or self.target.data_cache.size_bytes
            return machine.time(run, DEFAULT_CYCLE_LIMIT, warm=True) if has_caches or self.target.predictor else cold

    @cached_property
    def _windowed(self) -> "Simulator":
        """With no window, a caller's cycles are no sum of its callees', and a fit to them gives negative prices."""
        target = with_fields(self.target, {"out_of_order.window": _CALIBRATION_WINDOW})
        return Simulator(target, self._given_image, routine_prefix=self._routine_prefix)

    def profile(self, run: Run, contrast: Run | None = None) -> Profile:
        """The run's mix of operations and how predictable their results are, on any RISC-V target.

        `contrast` is the same call on other data. What differs between the two follows the data.
        """
        image = self.image_of(run.build)
        describer = OutOfOrderDescriber(dataflow_of(self.target), image, self._routine_prefix, profiles=True)
        machine, sites = Machine(describer), []
        for profiled in (run, contrast) if contrast else (run,):
            sites.append(describer.empty_sites())
            machine.profile(profiled, DEFAULT_CYCLE_LIMIT, sites[-1])
        return profile_of(sites[0], sites[-1], describer.instruction_of, describer.function_at)

    def observe(self, run: Run, *, ignores_addresses: bool = False) -> Observation:
        """Runs whose arguments have the same sizes find them at the same addresses, so they can be compared."""
        observer = Observer(ignores_addresses=ignores_addresses)
        with self._load(run.build).observing.borrowed() as machine:
            return Observation(machine.run(run, DEFAULT_CYCLE_LIMIT, observer).cycles, *observer.digests)

    def first_difference(
        self, first: Run, second: Run, within_cycles: int = DEFAULT_CYCLE_LIMIT, *, ignores_addresses: bool = False
    ) -> Difference | None:
        """Where the runs' observations part, if they do so that soon."""

        def watch(run: Run, observer: Observer) -> bool:
            observer.ignores_addresses = ignores_addresses
            with self._load(run.build).observing.borrowed() as machine, suppress(RunawayError):
                machine.run(run, within_cycles, observer)
                return True
            return False

        if (event := first_differing_event(watch, first, second)) is None:
            return None
        kind, address = event
        return Difference(kind, self._load(first.build).observing.describer.function_at(address), address)

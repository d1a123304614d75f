"""Running a library's steps on the simulator, and checking what they give. Equal code is simulated once."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.errors import MismatchError, SimulationError
from cyclescout.explorer.results import StageResult
from cyclescout.families.libraries.linking import RUN, SET_UP, Linked
from cyclescout.families.libraries.operations.step import Step, c_name
from cyclescout.native.calls import Buffer, Call, Run, Symbol
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target

_OWN_SOURCE = Path(__file__).read_bytes()
_ARENA_BYTES = 512 << 10
_RUNAWAY_FACTOR, _LEAST_RUNAWAY_CYCLES, _MOST_RUNAWAY_CYCLES = 2000, 10**7, 10**11
"""A step that takes so many times our winner's cycles is taken never to return."""
_REPORT_BYTES = 8
"""Before the output: the most heap that was in use."""


@dataclass(frozen=True)
class Costs:
    cycles_by_stage: Mapping[str, int]
    stack_bytes: int
    heap_bytes: int
    """Both in the stage that needs most RAM."""
    static_bytes: int
    """With what the protocol keeps from other stages meanwhile, for which we take our own figure."""
    code_bytes: int

    @property
    def cycles(self) -> int:
        return sum(self.cycles_by_stage.values())

    @property
    def ram_bytes(self) -> int:
        return self.stack_bytes + self.heap_bytes + self.static_bytes


@dataclass(frozen=True)
class _Ran:
    cycles: int
    stack_bytes: int
    heap_bytes: int
    status: int
    output: bytes


@dataclass(frozen=True)
class Stopwatch:
    """Threads may share it."""

    target: Target
    stages: Mapping[str, Sequence[Step]]
    ours: Mapping[str, StageResult]

    def costs(self, alone: Mapping[str, Linked], whole: Linked) -> Costs:
        """Raises MismatchError for a wrong answer, and SimulationError for a crash."""
        cycles, memory = dict.fromkeys(self.stages, 0), []
        for stage, step, ran in self._runs(alone, forgeries=False):
            if ran.status:
                raise MismatchError(f"In stage {stage}, {step.operation} returned the error {ran.status}.")
            if not step.is_right(ran.output):
                raise MismatchError(f"In stage {stage}, {step.operation} gave a wrong answer.")
            cycles[stage] += step.count * ran.cycles
            memory.append((ran.stack_bytes, ran.heap_bytes, whole.static_bytes + self.ours[stage].held_ram_bytes))
        return Costs(cycles, *max(memory, key=sum), whole.flash_bytes)

    def try_forgeries(self, alone: Mapping[str, Linked]) -> None:
        """Raises MismatchError if one is accepted."""
        for stage, step, ran in self._runs(alone, forgeries=True):
            if not ran.status:
                raise MismatchError(f"In stage {stage}, {step.operation} accepted a forgery.")

    def _runs(self, alone: Mapping[str, Linked], *, forgeries: bool) -> Iterator[tuple[str, Step, _Ran]]:
        benches = {operation: _Bench(self.target, linked) for operation, linked in alone.items()}
        for stage, steps in self.stages.items():
            cycle_limit = _RUNAWAY_FACTOR * self.ours[stage].winner.cycles + _LEAST_RUNAWAY_CYCLES
            for step in (step for step in steps if step.is_forgery == forgeries):
                try:
                    yield stage, step, benches[step.operation].ran(step, min(cycle_limit, _MOST_RUNAWAY_CYCLES))
                except SimulationError as error:
                    cause = str(error).replace(RUN, step.operation).replace(SET_UP, f"preparing {step.operation}")
                    raise SimulationError(f"In stage {stage}, {cause}") from None


@dataclass(frozen=True)
class _Bench:
    target: Target
    linked: Linked

    @cached_property
    def _simulator(self) -> Simulator:
        return Simulator(self.target.with_its_fpu(), self.linked.image, routine_prefix="")

    def ran(self, step: Step, cycle_limit: int) -> _Ran:
        key = digest("library step", self._simulator.fingerprint, step.fingerprint, _OWN_SOURCE)
        kept = FileCache().fetch("simulations", key, lambda: pickle.dumps(self._simulated(step, cycle_limit)))
        found: _Ran = pickle.loads(kept)
        return found

    def _simulated(self, step: Step, cycle_limit: int) -> _Ran:
        name, job, output = c_name(step.operation), step.job, Buffer(_REPORT_BYTES + step.output_bytes)
        prepare = Symbol(f"prepare_{name}") if f"prepare_{name}" in self.linked.image.by_name else None
        set_up = Call(SET_UP, (Buffer(_ARENA_BYTES), _ARENA_BYTES, prepare, job))
        call = Call(RUN, (None if step.is_prepared else prepare, Symbol(f"drive_{name}"), job, output))
        found = self._simulator.simulate(Run(call, (set_up,), output), cycle_limit)
        heap_bytes = int.from_bytes(found.output[:_REPORT_BYTES], "little")
        status = int.from_bytes(found.returned.to_bytes(4), signed=True)
        cycles = found.cycles - found.accounts[RUN].cycles
        return _Ran(cycles, found.stack_bytes, heap_bytes, status, found.output[_REPORT_BYTES:])

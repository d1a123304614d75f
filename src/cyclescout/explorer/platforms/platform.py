"""What a candidate runs on. Code asks a platform what it can do, and never which kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from cyclescout.common.cache import Cache
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.options import Options
from cyclescout.explorer.platforms.boards.schema import Board
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.model import Calibration
from cyclescout.native.calls import Run
from cyclescout.native.library import Build
from cyclescout.native.targets import Target

# Every command that names a target imports this, so what only real work needs is imported where it is done.
if TYPE_CHECKING:
    from cyclescout.explorer.platforms.boards.calibration import BoardCalibrations
    from cyclescout.explorer.platforms.calibration import Calibrations
    from cyclescout.explorer.platforms.kinds import AnyTarget
    from cyclescout.native.meters.host import HostMeter
    from cyclescout.native.meters.simulator import Simulator


@dataclass(frozen=True, slots=True)
class TimedRun:
    cycles: int
    spread_cycles: int | None = None
    longest_gap_cycles: int | None = None


class Platform(ABC):
    summary: ClassVar[str]
    """Ends the sentence "This target is …"."""
    basis: ClassVar[Literal["simulated", "measured"]]

    target: "AnyTarget"
    """As the user names, sends and stores it."""
    meter: "Simulator | HostMeter | None" = None
    """If it can build code and time any run."""
    simulator: "Simulator | None" = None
    """If it can also observe a run, and link an export. Its findings are the same every time."""
    board: Board | None = None
    """If all that is known of it was read at a bench."""
    word_bytes = 0
    is_modelled = True
    """False if its cycles are no sum of routines' cycles, so that only a simulation gives a figure."""
    fewest_leaders = 0
    notes: tuple[str, ...] = ()

    @classmethod
    @abstractmethod
    def timing_words(cls, table: Mapping[str, Any]) -> str:
        """What the cycles of a result with this target are worth."""

    @property
    def core(self) -> Target | None:
        """The timings that can be simulated, swept and studied."""
        return self.simulator.target if self.simulator else None

    @property
    def table(self) -> dict[str, Any]:
        """What a result records of it."""
        return self.target.model_dump(mode="json", exclude_none=True)

    def check(self, options: Options) -> None:
        """Refuse a limit or an objective for which it has no figure."""
        name = self.target.name
        if not self.meter and (options.max_ram_bytes or options.max_code_bytes or options.objective in ("ram", "code")):
            raise InputError(f"{name} is a board, whose stack and code sizes are unknown, so none can be a limit.")
        if options.objective == "energy" and self.target.energy_pj_per_cycle is None:
            raise InputError(f"{name} has no energy figure. Extend it, and set energy_pj_per_cycle.")

    def compile(self, builds: Iterable[Build], progress: Progress = silent) -> None:
        """For itself and for the tracer, unless that is done."""
        from cyclescout.native.tracer.engine import engine

        if self.meter:
            steps = [(step, build) for build in dict.fromkeys(builds) for step in (self.meter.image_of, engine)]
            for done, (step, build) in enumerate(steps):
                progress("compile", done, len(steps))
                step(build)
            progress("compile", len(steps), len(steps))

    def time(self, run: Run, cycle_limit: int) -> TimedRun:
        """The output is checked against the oracle's."""
        raise InputError(f"{self.target.name} is {self.summary}, so it cannot run anything.")

    def calibrations(self, cache: Cache, progress: Progress) -> "Calibrations | BoardCalibrations":
        from cyclescout.explorer.platforms.calibration import Calibrations

        assert self.meter is not None
        return Calibrations(self.meter, cache, progress)

    def calibration(self, space: Space, wanted: ParameterSet | None, cache: Cache, progress: Progress) -> Calibration:
        from cyclescout.explorer.platforms.calibration import calibrate_space

        assert self.meter is not None
        self.compile([space.build], progress)
        return calibrate_space(space, self.meter, wanted, cache=cache, progress=progress)

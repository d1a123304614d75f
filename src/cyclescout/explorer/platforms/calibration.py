"""Calibrates a space on a meter, as far as the work at hand needs."""

from cyclescout.common.cache import Cache, FileCache, digest
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.spaces.fingerprint import space_fingerprint
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.calibrate import calibrate
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.plan import Stimulus, demands_of, plan_stimuli
from cyclescout.macromodels.pricing import uncovered
from cyclescout.native.meters import Meter
from cyclescout.native.tracer import Traces, trace


def calibrate_space(
    space: Space,
    meter: Meter,
    parameter_set: ParameterSet | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    extend_to: Traces | None = None,
) -> Calibration:
    """The stimuli follow a survey of the space in this set, and `extend_to`, if that is given."""
    surveyed = parameter_set or space.parameter_set()
    extra = [extend_to] if extend_to else []
    shapes = (repr(sorted(traces.calls_by_shape().items())) for traces in extra)
    key = digest(space_fingerprint(space.name), surveyed.name, *shapes)

    def plan() -> list[Stimulus]:
        demands = demands_of(trace(space.survey(surveyed, meter.capabilities)), *extra)
        return plan_stimuli(demands, space.build, space.recipes(meter.capabilities))

    return calibrate(meter, space.name, plan, key, cache or FileCache(), progress)


class Calibrations:
    """Those of one exploration: stages of one parameter set share theirs."""

    errors_percent: tuple[float, ...] = ()
    """Of whole programs that were timed with the calibrations. Only a board's bench has any."""

    def __init__(self, meter: Meter, cache: Cache, progress: Progress) -> None:
        self._meter = meter
        self._cache = cache
        self._progress = progress
        self._made: dict[tuple[str, ParameterSet], Calibration] = {}

    def covering(self, space: Space, parameter_set: ParameterSet, traces: Traces) -> Calibration:
        def make(extend_to: Traces | None) -> Calibration:
            return calibrate_space(
                space, self._meter, parameter_set, cache=self._cache, progress=self._progress, extend_to=extend_to
            )

        if (space.name, parameter_set) not in self._made:
            self._made[space.name, parameter_set] = make(None)
        usual = self._made[space.name, parameter_set]
        return make(traces) if uncovered(traces, usual.models) else usual

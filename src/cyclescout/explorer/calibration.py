"""Calibrates a space on a meter, as far as the work at hand needs."""

from cyclescout.common.cache import Cache, FileCache, digest
from cyclescout.common.progress import Progress, silent
from cyclescout.explorer.candidates import spaces_fingerprint
from cyclescout.explorer.spaces.space import Space
from cyclescout.macromodels.calibrate import calibrate
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.plan import demands_of
from cyclescout.macromodels.pricing import uncovered
from cyclescout.native.meters import Meter
from cyclescout.native.tracer import Traces, trace


def calibrate_space(
    space: Space,
    meter: Meter,
    key_bits: int | None = None,
    *,
    cache: Cache | None = None,
    progress: Progress = silent,
    extend_to: Traces | None = None,
) -> Calibration:
    """The stimuli follow a survey of the space at this size of key, and `extend_to`, if that is given."""
    bits = space.default_key_bits if key_bits is None else key_bits
    extra = [extend_to] if extend_to else []
    key = digest(spaces_fingerprint(), str(bits), *(repr(sorted(each.calls_by_shape().items())) for each in extra))
    return calibrate(
        meter,
        space.name,
        lambda: demands_of(trace(space.survey(bits, meter.capabilities)), *extra),
        key,
        cache or FileCache(),
        progress,
    )


class Calibrations:
    """Those of one exploration: stages with keys of one size share theirs."""

    def __init__(self, meter: Meter, cache: Cache, progress: Progress) -> None:
        self._meter = meter
        self._cache = cache
        self._progress = progress
        self._made: dict[tuple[str, int], Calibration] = {}

    def covering(self, space: Space, key_bits: int, traces: Traces) -> Calibration:
        def make(extend_to: Traces | None) -> Calibration:
            return calibrate_space(
                space, self._meter, key_bits, cache=self._cache, progress=self._progress, extend_to=extend_to
            )

        if (space.name, key_bits) not in self._made:
            self._made[space.name, key_bits] = make(None)
        usual = self._made[space.name, key_bits]
        return make(traces) if uncovered(traces, usual.models) else usual

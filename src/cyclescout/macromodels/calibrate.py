"""From an application's traces and a meter to a calibration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, digest, folder_digest
from cyclescout.common.progress import Progress, silent
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.plan import Demand, Stimulus, plan_stimuli
from cyclescout.native.meters import Meter
from cyclescout.native.tracer import Traces, trace, tracer_fingerprint

CALIBRATION_JSON = TypeAdapter(Calibration)
_PROGRESS_STEP = 100


@cache
def method_fingerprint() -> str:
    return digest(tracer_fingerprint(), folder_digest(Path(__file__).parent, ".py"))


@dataclass(frozen=True)
class _Demands:
    key: str
    capabilities: frozenset[str]
    find: Callable[[], Mapping[str, Demand]] = field(compare=False)


@lru_cache(maxsize=3)
def _planned(demands: _Demands) -> tuple[list[Stimulus], Traces]:
    """Neither knows a target's timing, so the points of a sweep share them."""
    stimuli = plan_stimuli(demands.find(), capabilities=demands.capabilities)
    return stimuli, trace([stimulus.run for stimulus in stimuli], exact=True)


def calibrate(
    meter: Meter,
    space: str,
    demands: Callable[[], Mapping[str, Demand]],
    demands_key: str,
    cache: Cache,
    progress: Progress = silent,
) -> Calibration:
    """Take the calibration from the cache, or make it. `demands_key` must change whenever the demands would."""
    key = digest(method_fingerprint(), meter.fingerprint, space, demands_key)

    def compute() -> bytes:
        # scikit-learn and statsmodels take a second to import, which a cached calibration never needs.
        from cyclescout.macromodels.fitting import fit_models

        stimuli, traces = _planned(_Demands(f"{space} {demands_key}", meter.capabilities, demands))
        cycles: list[int] = []
        # One thread: the calls are so short that two would only wait for each other.
        for stimulus in stimuli:
            if len(cycles) % _PROGRESS_STEP == 0:
                progress("calibrate", len(cycles), len(stimuli))
            cycles.append(meter.cycles(stimulus.run))
        progress("calibrate", len(stimuli), len(stimuli))
        models, samples = fit_models(stimuli, traces, cycles, progress, noisy=meter.basis == "measured")
        return CALIBRATION_JSON.dump_json(Calibration(key, space, meter.basis, models, samples))

    return _parsed(cache.fetch("calibrations", key, compute))


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> Calibration:
    return CALIBRATION_JSON.validate_json(content)

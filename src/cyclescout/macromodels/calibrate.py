"""From an application's traces and a meter to a calibration."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import Cache, digest, folder_digest
from cyclescout.common.progress import Progress, silent
from cyclescout.macromodels.fitting import fit_models
from cyclescout.macromodels.model import Calibration
from cyclescout.macromodels.plan import Stimulus
from cyclescout.macromodels.timing import time_stimuli
from cyclescout.native.meters import Meter
from cyclescout.native.tracer import Traces, trace, tracer_fingerprint

CALIBRATION_JSON = TypeAdapter(Calibration)


@cache
def method_fingerprint() -> str:
    return digest(tracer_fingerprint(), folder_digest(Path(__file__).parent, ".py"))


@dataclass(frozen=True)
class _Plan:
    key: str
    capabilities: frozenset[str]
    make: Callable[[], list[Stimulus]] = field(compare=False)


@lru_cache(maxsize=3)
def _planned(plan: _Plan) -> tuple[list[Stimulus], Traces]:
    """Neither knows a target's timing, so the points of a sweep share them."""
    stimuli = plan.make()
    return stimuli, trace([stimulus.run for stimulus in stimuli], exact=True)


def calibrate(
    meter: Meter,
    space: str,
    plan: Callable[[], list[Stimulus]],
    plan_key: str,
    cache: Cache,
    progress: Progress = silent,
) -> Calibration:
    """Take the calibration from the cache, or make it. `plan_key` must change whenever the stimuli or their C would."""
    key = digest(method_fingerprint(), meter.fingerprint, space, plan_key)

    def compute() -> bytes:
        stimuli, traces = _planned(_Plan(f"{space} {plan_key}", meter.capabilities, plan))
        if any(features.sizes for features in traces.features.values()):
            # It takes a second, which costs nothing while the meter's build is still being compiled.
            import_module("cyclescout.macromodels.regression")
        cycles = time_stimuli(meter, stimuli, progress)
        models, samples = fit_models(stimuli, traces, cycles, progress, noisy=meter.basis == "measured")
        return CALIBRATION_JSON.dump_json(Calibration(key, space, meter.basis, models, samples))

    return _parsed(cache.fetch("calibrations", key, compute))


@lru_cache(maxsize=8)
def _parsed(content: bytes) -> Calibration:
    return CALIBRATION_JSON.validate_json(content)

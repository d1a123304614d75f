"""Figure 5: estimates against simulation for six configurations, and the time that each took."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter

from cyclescout.common.progress import Progress
from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.spaces.space import Stage
from cyclescout.macromodels.model import Macromodel
from cyclescout.macromodels.pricing import estimate
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.tracer import trace

# The paper does not name its six. These take in every algorithm, block size, form of CRT and cache.
_CONFIGS = (
    "algo1-b128-nocrt-r32-nocache",
    "algo2-b256-src-r256-preme",
    "algo3-b64-mrc-r32-intramm",
    "algo3-b32-mrc-r256-nocache",
    "algo4-b512-mrc-r256-nocache",
    "algo5-b512-src-r32-nocache",
)


@dataclass(frozen=True, slots=True)
class Comparison:
    config: str
    estimated_cycles_per_byte: float
    simulated_cycles_per_byte: float
    error_percent: float
    estimate_s: float
    """Wall time, measured, for this program alone: it shares no work with others. So is `simulate_s`."""
    simulate_s: float


def compare(
    stage: Stage, seed: int, simulator: Simulator, models: Mapping[str, Macromodel], progress: Progress
) -> list[Comparison]:
    space = SPACES[stage.space]
    task = space.task(stage, seed)
    found = []
    for done, config in enumerate(_CONFIGS, 1):
        run = task.run(configuration_named(space, config))
        start = perf_counter()
        estimated = float(estimate(trace([run]), models)[0])
        middle = perf_counter()
        simulated = simulator.cycles(run)
        seconds = round(middle - start, 5), round(perf_counter() - middle, 5)
        per_byte = round(estimated / task.data_bytes, 1), round(simulated / task.data_bytes, 1)
        found.append(Comparison(config, *per_byte, round(100 * (estimated / simulated - 1), 5), *seconds))
        progress("compare", done, len(_CONFIGS))
    return found

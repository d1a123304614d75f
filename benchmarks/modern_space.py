"""The modern space: its size and speed, its estimates against the simulator, and its winners.

Each sample has 200 programs of the workload `rsa`, drawn evenly with a fixed seed from all of a stage's, unsafe ones
included. A private operation takes a hundred times as long to simulate as a public one, so only BENCHMARK_PRIVATE of
them are private: by default 20, and with 200 the benchmark runs for more than an hour.
"""

import os
from dataclasses import dataclass, replace
from random import Random
from statistics import mean

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, timed
from cyclescout.common.cache import FileCache
from cyclescout.common.parallel import parallel_map
from cyclescout.common.progress import silent
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.pipeline.costing.priced import price
from cyclescout.explorer.pipeline.costing.traced import StageTracer
from cyclescout.explorer.platforms.calibration import Calibrations
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.native.meters.simulator import Simulator

SAMPLE = 200
PRIVATE = int(os.environ.get("BENCHMARK_PRIVATE", "20"))
_WINNERS_INSTRUCTIONS = {"ibex": 43, "cortex-m4": 12, "cortex-m0plus": 114}
_CYCLE_LIMIT = 10**12


@dataclass(frozen=True)
class Comparison:
    error_percent: float
    ram_excess_percent: float


def compare_sample(target, options, sample, workload="rsa", stage=-1):
    """By program: how far its estimated cycles, and its RAM, lie above the simulator's."""
    simulator, cache = Simulator(target), FileCache()
    listed = list_candidates(load_workload(workload), options, target.capabilities)[stage]
    drawn = Random(f"{target.name} {options.bits}").sample(sorted(listed.programs), sample)
    chosen = replace(listed, configurations=tuple(listed.programs[program] for program in drawn))
    traced = StageTracer(cache, exact=False).traced(chosen)
    calibration = Calibrations(simulator, cache, silent).covering(chosen.space, chosen.parameter_set, traced.traces)
    estimates = price(traced, calibration, platform_of(target)).estimates

    def compare(program):
        found, estimate = simulator.simulate(chosen.runs[program], _CYCLE_LIMIT), estimates[program]
        peak_bytes = found.stack_bytes + found.workspace_bytes
        return Comparison(100 * (estimate.mean_cycles / found.cycles - 1), 100 * (estimate.ram_bytes / peak_bytes - 1))

    return dict(zip(drawn, parallel_map(compare, drawn), strict=True))


def _size_and_speed():
    for flags, kind in ((["--include-unsafe"], "whole space"), ([], "safe rows")):
        count = explore("rsa", "ibex", Options(verify=0, include_unsafe=bool(flags))).stages[1].program_count
        yield Figure(f"RSA-2048 private on ibex, {kind}", count, "programs", at_least=2000 if flags else None)
        # A seed that no cache has seen.
        found = timed(COMMAND, "explore", "rsa", "--target", "ibex", "--seed", str(Random().randrange(10**9)), *flags)
        yield Figure(f"`explore rsa`, {kind}, cold traces", found.seconds, "s", at_most=20)
        yield Figure("its peak memory", found.megabytes, "MB", at_most=1000)


def _winners():
    for name, limit in _WINNERS_INSTRUCTIONS.items():
        target = load_target(name)
        stages = explore("rsa", target).stages
        listed = list_candidates(load_workload("rsa"), Options(), target.capabilities)
        for stage, candidates in zip(stages, listed, strict=True):
            found = Simulator(target).simulate(candidates.task.run(candidates.programs[stage.winner.program]))
            what, at_most = f"{name}, RSA-2048 {stage.name}", limit if stage.name == "private" else None
            yield Figure(f"{what}: `{stage.winner.config}`", found.cycles / 1e6, "M cycles")
            yield Figure(f"{what}: instructions", found.instructions / 1e6, "M", at_most=at_most)


def accuracy(name, bits, mean_limit=0.5, worst_limit=3):
    options, label = Options(bits=bits, include_unsafe=True), f"{name}, {bits} bits"
    public, private = (
        list(compare_sample(load_target(name), options, count, stage=stage).values())
        for stage, count in enumerate((SAMPLE - PRIVATE, PRIVATE))
    )
    for what, found in ((f"{SAMPLE} programs", public + private), (f"the {PRIVATE} private ones", private)):
        errors = [abs(each.error_percent) for each in found]
        yield Figure(f"{label}, {what}: mean error", mean(errors), "%", at_most=mean_limit)
        yield Figure(f"{label}, {what}: worst error", max(errors), "%", at_most=worst_limit)
    excesses = [each.ram_excess_percent for each in public + private]
    yield Figure(f"{label}: ram_bytes over the simulator's peak, least", min(excesses), "%", at_least=0)
    yield Figure(f"{label}: the same, most", max(excesses), "%", at_most=5)


def measure():
    yield from _size_and_speed()
    yield from _winners()
    for bits in (2048, 3072, 4096):
        for name in ("ibex", "cortex-m4"):
            yield from accuracy(name, bits)
    yield from accuracy("stm32f4", 4096, mean_limit=None, worst_limit=10)

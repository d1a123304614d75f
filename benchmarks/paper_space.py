"""The paper's 450 × 3 configurations on `handset`: estimates against full simulation, and the time that each takes."""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from secrets import randbits
from statistics import median
from time import thread_time

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, seconds, timed
from cyclescout.common.parallel import core_count, parallel_map
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import Candidates, list_candidates
from cyclescout.explorer.platforms.calibration import calibrate_space
from cyclescout.macromodels.pricing import PriceList
from cyclescout.native.calls import Run
from cyclescout.native.meters.simulator import Simulator

SEED = 20020428
"""Calibration draws its keys and operands from seeds that no workload can have."""
REPEATS = 11
COMMAND_REPEATS = 3
WITHOUT_ALGO_5 = {"algorithm": [1, 2, 3, 4]}


def measure() -> Iterator[Figure]:
    workload, target = load_workload("ssl-handset"), load_target("handset")
    recommended = explore(workload, target, Options(seed=SEED))
    simulator = Simulator(target)
    stages, lighter = (list_candidates(workload, Options(seed=SEED, axes=axes)) for axes in ({}, WITHOUT_ALGO_5))
    models = calibrate_space(stages[0].space, simulator).models

    def estimate_all(chosen: Sequence[Candidates], exact: bool = False) -> list[list[float]]:
        """As `explore` does it: later stages are traced while one is priced."""
        prices, started = PriceList(models), [stage.start_tracing(exact=exact) for stage in chosen]
        return [prices.estimate(tracing.result()).tolist() for tracing in started]

    # Both sides are handed the same runs: keys, data and the oracle's answers are made before either clock starts.
    estimates = estimate_all(stages)
    estimate_all(lighter)
    times: list[list[float]] = []
    command_times: list[float] = []

    def time_estimates() -> None:
        """Before, between and after the simulations, since a shared computer's speed drifts."""
        times.extend([seconds(partial(estimate_all, each)) for each in (stages, lighter)] for _ in range(REPEATS))
        command_times.extend(_seconds_in_command() for _ in range(COMMAND_REPEATS))

    time_estimates()
    exact_s = seconds(lambda: estimate_all(stages, exact=True))

    runs = {(stage.stage.name, program): run for stage in stages for program, run in stage.runs.items()}
    light = {(stage.stage.name, program) for stage in lighter for program in stage.runs}
    estimated = dict(zip(runs, (cycles for stage in estimates for cycles in stage), strict=True))
    cycles, busy = {}, []

    def simulate(key: tuple[str, str]) -> None:
        cycles[key] = _timed_simulation(simulator, runs[key], busy)

    longest_first = sorted(runs, key=lambda key: -estimated[key])
    light_s = seconds(lambda: parallel_map(simulate, [key for key in longest_first if key in light]))
    time_estimates()
    simulate_s = light_s + seconds(lambda: parallel_map(simulate, [key for key in longest_first if key not in light]))
    time_estimates()
    sampled_s, lighter_s = map(median, zip(*times, strict=True))

    errors = [100 * abs(estimated[key] / cycles[key] - 1) for key in runs]
    yield Figure(f"mean error, {len(errors)} programs", sum(errors) / len(errors), "%", at_most=0.5)
    yield Figure("worst error", max(errors), "%", at_most=3)
    regrets = (
        100 * (stage.winner.cycles / min(value for (name, _), value in cycles.items() if name == stage.name) - 1)
        for stage in recommended.stages
    )
    yield Figure("recommended row over the true best, worst stage", max(regrets), "%", at_most=0.1)
    yield Figure(f"simulating every program, {core_count()} cores", simulate_s, "s")
    yield Figure(f"tracing and pricing them (median of {len(times)})", 1000 * sampled_s, "ms")
    yield Figure("speed-up", simulate_s / sampled_s, "times", at_least=1407)
    yield Figure("speed-up with `--exact`", simulate_s / exact_s, "times")
    yield Figure("speed-up without Algo 5", light_s / lighter_s, "times")
    instructions, busy_s = map(sum, zip(*busy, strict=True))
    command_s = median(command_times)
    yield Figure("simulating every program, one core", busy_s, "s")
    yield Figure(f"a fresh `explore`'s tracing and pricing (median of {len(command_times)})", 1000 * command_s, "ms")
    yield Figure("speed-up in a fresh `explore`, one core", busy_s / command_s, "times", at_least=700)
    yield Figure("simulator, timing on", instructions / busy_s / 1e6, "MIPS a core", at_least=800)


def _seconds_in_command() -> float:
    """By its own `timing`, on one core. The seed is new, so that includes making keys and the oracle's answers."""
    core = str(min(os.sched_getaffinity(0)))
    question = ("explore", "ssl-handset", "--target", "handset", "--seed", str(randbits(48)), "--json")
    timing = timed("taskset", "--cpu-list", core, COMMAND, *question).json["timing"]
    return timing["trace_s"] + timing["price_s"]


def _timed_simulation(simulator: Simulator, run: Run, busy: list[tuple[int, float]]) -> int:
    start = thread_time()
    found = simulator.simulate(run)
    busy.append((found.instructions, thread_time() - start))
    return found.cycles

"""The out-of-order model: its speed, its error on loops worked out by hand, and the estimates' error on its targets.

In each stage the sample is the LEADERS best estimates, and SAMPLE other programs drawn with a fixed seed from those
estimated under MAX_CYCLES. By default it takes the widest machines, whose errors are the largest, and a few ciphers.
Set BENCHMARK_ALL_MACHINES=1 for every workload on every machine, with all of `bulk`.
"""

import os
from collections.abc import Iterator
from random import Random
from statistics import mean
from time import process_time

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.native.meters.simulator import Simulator
from tests.support.micro_kernels import KERNELS, simulated_cycles

LEADERS = 3
SAMPLE = 6
MAX_CYCLES = 8 * 10**6
MACHINES = ("4w-base", "4w", "4w-plus", "8w-plus")
"""No model follows `dataflow`, whose every figure is simulated."""
CIPHERS = ("aes", "rc4", "idea")
IS_FULL = bool(os.environ.get("BENCHMARK_ALL_MACHINES"))
QUICK_MACHINES = {"ssl-handset": ("8w-plus",), "bulk": ("8w-plus",), "rsa": ("4w",)}


def _millions_a_second(name: str) -> float:
    """Of the conventional row in the first stage of ssl-handset, once its code is decoded."""
    target = load_target(name)
    stages = list_candidates(load_workload("ssl-handset"), Options(), target.capabilities)
    simulator, run = Simulator(target), stages[0].runs[stages[0].conventional.program]
    simulator.simulate(run)
    start = process_time()
    instructions = sum(simulator.simulate(run).instructions for _ in range(10))
    return instructions / (process_time() - start) / 1e6


def _errors_percent(workload_name: str, target_name: str, options: Options) -> Iterator[float]:
    workload, target = load_workload(workload_name), load_target(target_name)
    simulator, candidates = Simulator(target), list_candidates(workload, options, target.capabilities)
    for stage, listed in zip(explore(workload, target, options).stages, candidates, strict=True):
        estimates = {row.program: row.estimated_cycles for row in stage.ranking}
        order = sorted(estimates, key=estimates.__getitem__)
        others = sorted(name for name in order[LEADERS:] if estimates[name] <= MAX_CYCLES)
        chosen = order[:LEADERS] + Random(f"{target_name} {stage.name}").sample(others, min(SAMPLE, len(others)))
        simulated = parallel_map(simulator.simulate, [listed.runs[name] for name in chosen])
        yield from (
            100 * abs(estimates[name] / found.cycles - 1) for name, found in zip(chosen, simulated, strict=True)
        )


def _estimates(workload: str, target: str) -> Iterator[Figure]:
    settings = [{"primitive": each} for each in CIPHERS] if workload == "bulk" and not IS_FULL else [{}]
    errors = [
        error for each in settings for error in _errors_percent(workload, target, Options(verify=0, settings=each))
    ]
    yield Figure(f"{workload} on {target}: mean error over {len(errors)} programs", mean(errors), "%", at_most=5)
    yield Figure(f"{workload} on {target}: worst error", max(errors), "%")


def measure() -> Iterator[Figure]:
    for name in ("4w", "dataflow"):
        yield Figure(f"speed on {name}", _millions_a_second(name), "million instructions a second", at_least=10)
    errors = [100 * abs(simulated_cycles(kernel) / kernel.expected_cycles - 1) for kernel in KERNELS]
    yield Figure(f"worst error of {len(errors)} micro-kernels against their count by hand", max(errors), "%", at_most=2)
    for workload, machines in QUICK_MACHINES.items():
        for target in MACHINES if IS_FULL else machines:
            yield from _estimates(workload, target)

"""Macromodels against the simulator on every built-in in-order target, on the paper's workload and on RSA-2048.

Simulating every program everywhere would take hours. In each stage the sample is the LEADERS best estimates, and
SAMPLE other programs drawn with a fixed seed from those estimated under MAX_CYCLES. A list in BENCHMARK_TARGETS
runs only those.
"""

import os
import time
from random import Random
from statistics import mean

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer import explore
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.workloads import load_workload
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import builtin_targets, load_target

LEADERS = 20
SAMPLE = int(os.environ.get("BENCHMARK_SAMPLE", "30"))
MAX_CYCLES = 10**9


def sampled_cycles(workload, target, sample=SAMPLE, max_cycles=MAX_CYCLES):
    """For each stage, the estimated and simulated cycles of its sample, by program, the best estimate first."""
    options, simulator = Options(verify=0), Simulator(target)
    candidates = list_candidates(workload, options, target.capabilities)
    for stage, listed in zip(explore(workload, target, options).stages, candidates, strict=True):
        estimates = {row.program: row.estimated_cycles for row in stage.ranking}
        order = sorted(estimates, key=estimates.get)
        others = sorted(name for name in order[LEADERS:] if estimates[name] <= max_cycles)
        chosen = order[:LEADERS] + Random(f"{target.name} {stage.name}").sample(others, min(sample, len(others)))
        simulated = parallel_map(simulator.simulate, [listed.runs[name] for name in chosen])
        yield {name: (estimates[name], found.cycles) for name, found in zip(chosen, simulated, strict=True)}


def error_limits(target):
    """Mean and worst, in percent. What caches and a table of branches remember crosses the routines' borders."""
    if target.instruction_cache.size_bytes or (target.predictor and target.predictor.kind == "counters"):
        return 3, 10
    return (1, 3) if target.pairing or target.predictor else (0.5, 3)


def figures(workload, target):
    stages, label = list(sampled_cycles(workload, target)), f"{workload.name} on {target.name}"
    errors = [100 * abs(estimated / simulated - 1) for stage in stages for estimated, simulated in stage.values()]
    mean_limit, worst_limit = error_limits(target)
    yield Figure(f"{label}: mean error over {len(errors)} programs", mean(errors), "%", at_most=mean_limit)
    yield Figure(f"{label}: worst error", max(errors), "%", at_most=worst_limit)
    by_estimate = [[simulated for _, simulated in stage.values()] for stage in stages]
    regret = max(100 * (cycles[0] / min(cycles) - 1) for cycles in by_estimate)
    yield Figure(f"{label}: the best estimate's row over the sample's best", regret, "%", at_most=0.5)


def speed(target):
    """On one thread, with the winner of RSA's private operation, whose blocks a first run has costed."""
    workload, options, simulator = load_workload("rsa"), Options(verify=0), Simulator(target)
    winner = explore(workload, target, options).stages[-1].winner
    run = list_candidates(workload, options, target.capabilities)[-1].runs[winner.program]
    simulator.simulate(run)
    started = time.process_time()
    mips = simulator.simulate(run).instructions / (time.process_time() - started) / 1e6
    goal = {"cortex-m0": 300, "cortex-m4f": 300, "cortex-m33": 300, "hazard3": 300, "cortex-m7": 100}.get(target.name)
    return Figure(f"the simulator on {target.name}", mips, "MIPS", at_least=goal)


def measure():
    named = os.environ.get("BENCHMARK_TARGETS", "").split()
    for target in map(load_target, named) if named else builtin_targets():
        if not target.out_of_order:
            for name in ("ssl-handset", "rsa"):
                yield from figures(load_workload(name), target)
            yield speed(target)

"""Macromodels against the simulator on every built-in target, on the paper's workload.

Simulating every program everywhere would take hours. In each stage the sample is every program estimated within a
quarter of the best, and SAMPLE others drawn with a fixed seed from those under MAX_CYCLES.
"""

import os
from random import Random
from statistics import mean

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer import explore
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.options import Options
from cyclescout.explorer.workloads import load_workload
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import builtin_targets

SAMPLE = int(os.environ.get("BENCHMARK_SAMPLE", "40"))
MAX_CYCLES = 10**9
_NEAR_THE_BEST = 1.25


def sampled_cycles(target, sample=SAMPLE, max_cycles=MAX_CYCLES):
    """For each stage, the estimated and simulated cycles of its sample, by program, in the order of the estimates."""
    workload, options, simulator = load_workload("ssl-handset"), Options(verify=0), Simulator(target)
    for stage, listed in zip(
        explore(workload, target, options).stages, list_candidates(workload, options), strict=True
    ):
        estimates = {row.program: row.estimated_cycles for row in stage.ranking}
        leaders = [name for name, cycles in estimates.items() if cycles <= _NEAR_THE_BEST * min(estimates.values())]
        others = sorted(name for name, cycles in estimates.items() if name not in leaders and cycles <= max_cycles)
        chosen = leaders + Random(f"{target.name} {stage.name}").sample(others, min(sample, len(others)))
        simulated = parallel_map(simulator.simulate, [listed.runs[name] for name in chosen])
        yield {name: (estimates[name], found.cycles) for name, found in zip(chosen, simulated, strict=True)}


def measure():
    for target in builtin_targets():
        stages = list(sampled_cycles(target))
        errors = [100 * abs(estimated / simulated - 1) for stage in stages for estimated, simulated in stage.values()]
        mean_limit, worst_limit = (3, 10) if target.instruction_cache.size_bytes else (0.5, 3)
        yield Figure(f"{target.name}: mean error over {len(errors)} programs", mean(errors), "%", at_most=mean_limit)
        yield Figure(f"{target.name}: worst error", max(errors), "%", at_most=worst_limit)
        by_estimate = [[simulated for _, simulated in stage.values()] for stage in stages]
        regret = max(100 * (cycles[0] / min(cycles) - 1) for cycles in by_estimate)
        yield Figure(f"{target.name}: the best estimate's row over the best simulated", regret, "%", at_most=1)

"""The modern space: its size and speed, its estimates against the simulator, and its winners.

Each sample is drawn evenly, with a fixed seed, from all programs of the private operation, unsafe ones included.
At full size it simulates for more than an hour; BENCHMARK_SAMPLE=5 makes it small.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from random import Random
from statistics import mean

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.candidates import list_candidates
from cyclescout.native.meters.simulator import Simulator

SAMPLE = int(os.environ.get("BENCHMARK_SAMPLE", "200"))
_WINNERS_INSTRUCTIONS = {"ibex": 43, "cortex-m4": 12, "cortex-m0plus": 114}
_CYCLE_LIMIT = 10**12
_TIMED = """
import resource, sys, time
start = time.perf_counter()
from cyclescout.common.cache import FileCache
from cyclescout.explorer import Options, explore

class WithoutTraces(FileCache):
    def fetch(self, kind, key, compute):
        return compute() if kind == "traces" else super().fetch(kind, key, compute)

explore("rsa", "ibex", Options(include_unsafe=sys.argv[1] == "True"), cache=WithoutTraces())
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


@dataclass(frozen=True)
class Comparison:
    error_percent: float
    ram_excess_percent: float


def compare_sample(target, options, sample, workload="rsa", stage=-1):
    """By program: how far its estimated cycles, and its RAM, lie above the simulator's."""
    workload, simulator = load_workload(workload), Simulator(target)
    rows = {row.program: row for row in explore(workload, target, options).stages[stage].ranking}
    listed = list_candidates(workload, options, target.capabilities)[stage]
    drawn = Random(f"{target.name} {options.bits}").sample(sorted(rows), sample)

    def compare(program):
        found, row = simulator.simulate(listed.task.run(listed.programs[program]), _CYCLE_LIMIT), rows[program]
        peak_bytes = found.stack_bytes + found.workspace_bytes
        return Comparison(100 * (row.estimated_cycles / found.cycles - 1), 100 * (row.ram_bytes / peak_bytes - 1))

    return dict(zip(drawn, parallel_map(compare, drawn), strict=True))


def _size_and_speed():
    ibex = load_target("ibex")
    for include_unsafe, kind in ((True, "whole space"), (False, "safe rows")):
        options = Options(verify=0, include_unsafe=include_unsafe)
        count = explore("rsa", ibex, options).stages[1].program_count
        yield Figure(f"RSA-2048 private on ibex, {kind}", count, "programs", at_least=2000 if include_unsafe else None)
        printed = subprocess.check_output([sys.executable, "-c", _TIMED, str(include_unsafe)], text=True)
        seconds, megabytes = map(float, printed.split())
        yield Figure(f"rsa, {kind}, calibration present and no stored traces: time", seconds, "s", at_most=20)
        yield Figure(f"rsa, {kind}: peak memory", megabytes, "MB", at_most=1000)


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


def measure():
    yield from _size_and_speed()
    yield from _winners()
    cases = [(name, bits, 0.5, 3) for name in ("ibex", "cortex-m4") for bits in (2048, 3072, 4096)]
    excesses = []
    for name, bits, mean_limit, worst_limit in (*cases, ("stm32f4", 4096, None, 10)):
        options = Options(bits=bits, verify=0, include_unsafe=True)
        found = compare_sample(load_target(name), options, SAMPLE).values()
        errors = [abs(each.error_percent) for each in found]
        excesses += [each.ram_excess_percent for each in found]
        yield Figure(f"{name}, {bits} bits: mean error over {SAMPLE} programs", mean(errors), "%", at_most=mean_limit)
        yield Figure(f"{name}, {bits} bits: worst error", max(errors), "%", at_most=worst_limit)
    yield Figure("ram_bytes over the simulator's peak, least", min(excesses), "%", at_least=0)
    yield Figure("ram_bytes over the simulator's peak, most", max(excesses), "%", at_most=5)

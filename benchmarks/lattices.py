"""ML-KEM and ML-DSA: the fastest and the smallest rows, the estimates' errors and the time to explore."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, timed
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.pipeline.costing.rounds import rounds_of
from cyclescout.native.meters.simulator import Simulator

LEVELS = {"ml-kem": (768, 512, 1024), "ml-dsa": (44, 65, 87)}
TARGETS = ("cortex-m4f", "cortex-m0plus", "ibex")
SAMPLE = 20
"""Programs of each stage."""
PQM4_CYCLES = {
    (768, "generate"): 642_096,
    (768, "encapsulate"): 658_754,
    (768, "decapsulate"): 707_827,
    (44, "sign"): 3_943_121,
    (44, "verify"): 1_421_623,
    (65, "verify"): 2_415_944,
}
PQM4_STACK_BYTES = {"generate": 2800, "encapsulate": 2800, "decapsulate": 2800, "verify": 2712}
"""Both are pqm4's, on a Cortex-M4F. The second is of its small forms, at the usual levels."""


def fastest(target: str, workload: str, level: int, *, fixed_key: bool = False) -> Iterator[Figure]:
    for stage in explore(workload, target, Options(settings={"level": level, "fixed_key": fixed_key})).stages:
        row = stage.winner
        assert row.deployable, row.warnings
        if fixed_key and stage.name in ("generate", "sign"):
            continue
        what = f"{target}, {workload}-{level}, {stage.name}{' with a fixed key' if fixed_key else ''}"
        goal = PQM4_CYCLES.get((level, stage.name)) if target == TARGETS[0] else None
        sizes = f"{row.ram_bytes:,} B of RAM, {row.code_bytes:,} B of code"
        yield Figure(f"{what}: `{row.config}`, {sizes}", row.simulated_cycles, "cycles", at_most=goal)
        if stage.name == "sign":
            yield Figure("the same, 99th percentile", row.simulated_p99_cycles, "cycles")


def smallest(workload: str) -> Iterator[Figure]:
    for stage in explore(workload, TARGETS[0], Options(objective="ram")).stages:
        row = stage.winner
        what = f"{TARGETS[0]}, {workload}, {stage.name} in the least RAM: `{row.config}`, {row.cycles:,} cycles"
        yield Figure(what, row.ram_bytes, "B", at_most=PQM4_STACK_BYTES.get(stage.name))


def accuracy(target: str, workload: str) -> Iterator[Figure]:
    """Of programs drawn at random. Where the time varies, it compares the means."""
    options, simulator = Options(settings={"fixed_key": True}, verify=0), Simulator(load_target(target))
    listed = list_candidates(load_workload(workload), options, simulator.target.capabilities)
    errors = []
    for stage, candidates in zip(explore(workload, target, options).stages, listed, strict=True):
        for row in Random(stage.name).sample(stage.ranking, SAMPLE):
            rounds = rounds_of(candidates.task, candidates.programs[row.program])
            simulated = rounds.mean_cycles([simulator.simulate(run).cycles for run in rounds.runs])
            errors.append(100 * abs(row.estimated_cycles / simulated - 1))
    what = f"{workload}: estimates against {len(errors)} simulated programs on {target}"
    yield Figure(f"{what}, mean", mean(errors), "%", at_most=0.5)
    yield Figure("the same, worst", max(errors), "%", at_most=3)


def cold_exploration(workload: str) -> Figure:
    with TemporaryDirectory() as home:
        found = timed(COMMAND, "explore", workload, "--target", TARGETS[0], home=Path(home))
    return Figure(f"`explore {workload}` on {TARGETS[0]}, from an empty cache", found.seconds, "s", at_most=20)


def measure() -> Iterator[Figure]:
    for workload, levels in LEVELS.items():
        for level in levels[1:]:
            yield from fastest(TARGETS[0], workload, level)
        yield from fastest(TARGETS[0], workload, levels[0], fixed_key=True)
        yield from smallest(workload)
        for target in TARGETS:
            yield from fastest(target, workload, levels[0])
            yield from accuracy(target, workload)
        yield cold_exploration(workload)

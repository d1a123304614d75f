"""What another target costs once a workload is traced: ranking it again, and a sweep."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, home_with_builds, timed
from cyclescout.common.cache import FileCache
from cyclescout.common.parallel import core_count
from cyclescout.common.progress import silent
from cyclescout.explorer import Options, explore, load_target, load_workload
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.explorer.spaces import SPACES

WORKLOAD = "ssl-handset"
OTHER_TARGETS = ("ibex", "picorv32", "cortex-m0plus", "cortex-m3", "cortex-m4")
LATENCIES = 32
EXAMPLE = Path(__file__).parents[1] / "examples" / "multiplier-sweep.toml"


def measure() -> Iterator[Figure]:
    workload, options = load_workload(WORKLOAD), Options(verify=0)
    explore(workload, "handset", options)
    milliseconds, linking_s = [], []
    for target in map(load_target, OTHER_TARGETS):
        # Another process makes the builds, so this one has priced nothing for the target yet.
        built = timed(COMMAND, "explore", WORKLOAD, "--target", target.name, "--verify", "0", "--json")
        linking_s.append(built.json["timing"]["verify_s"])
        space = SPACES[workload.stages[0].space]
        platform_of(target).calibration(space, None, FileCache(), silent)
        start = perf_counter()
        explore(workload, target, options)
        milliseconds.append(1000 * (perf_counter() - start))
    what = f"ranking `{WORKLOAD}` for another target, with its builds and calibration present"
    yield Figure(f"{what} (median of {len(milliseconds)})", median(milliseconds), "ms", at_most=100)
    yield Figure(f"{what} (slowest)", max(milliseconds), "ms")
    yield Figure("linking the winners' export, once for each target (slowest)", 1000 * max(linking_s), "ms")
    what = f"`batch` with {LATENCIES} multiplier latencies, each calibrated and verified, {core_count()} cores"
    before = os.times()
    yield Figure(what, _sweep_seconds(), "s", at_most=60)
    after = os.times()
    busy_s = after.children_user + after.children_system - before.children_user - before.children_system
    yield Figure("its processor time", busy_s, "s")
    changes = [change for curve in _batch(EXAMPLE)["curves"] for change in curve["changes"]]
    yield Figure(f"changes of winner in `examples/{EXAMPLE.name}`", len(changes), at_least=1)


def _sweep_seconds() -> float:
    sweep = {"field": ["timing.mul.latency", "timing.mulh.latency"], "values": f"1..{LATENCIES}"}
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "sweep.json"
        file.write_text(json.dumps({"workloads": [WORKLOAD], "targets": ["handset"], "sweeps": [sweep]}))
        start = perf_counter()
        designs = _batch(file)["designs"]
        seconds = perf_counter() - start
    assert len({design["cycles"] for design in designs}) == LATENCIES
    return seconds


def _batch(file: Path) -> dict:
    """Its sweep, from a whole process in a home that has the builds and nothing else."""
    with home_with_builds() as home:
        return timed(COMMAND, "batch", file, "--json", home=home).json["sweep"]

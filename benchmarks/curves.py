"""Elliptic curves: the winners' cycles, the smallest verifier, the estimates' errors and the time to explore."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.modern_space import compare_sample
from benchmarks.processes import COMMAND, timed
from cyclescout.explorer import Options, explore, load_target
from cyclescout.explorer.workloads import Workload

P256, P384, FIXED = {"curve": "p256"}, {"curve": "p384"}, {"fixed_key": True}
RUNS = {
    "X25519": ("ecdh", {}),
    "P-256 ECDH": ("ecdh", P256),
    "P-256 ECDSA": ("ecdsa", P256),
    "P-256 ECDSA, fixed key": ("ecdsa", P256 | FIXED),
    "Ed25519": ("ed25519", {}),
    "Ed25519, fixed key": ("ed25519", FIXED),
    "P-384 ECDH": ("ecdh", P384),
    "P-384 ECDSA": ("ecdsa", P384),
}
TARGETS = ("cortex-m4", "cortex-m0plus", "ibex")
GOALS = {
    ("cortex-m4", "X25519", "agree"): 548_873,
    ("cortex-m4f", "X25519", "agree"): 476_275,
    ("cortex-m4", "P-256 ECDH", "generate"): 327_000,
    ("cortex-m4", "P-256 ECDH", "agree"): 906_000,
    ("cortex-m4", "P-256 ECDSA", "sign"): 375_000,
    ("cortex-m4", "P-256 ECDSA", "verify"): 976_000,
    ("cortex-m4", "P-256 ECDSA, fixed key", "verify"): 550_000,
    ("cortex-m0plus", "P-256 ECDH", "agree"): 4_457_000,
}
"""But for the fixed key, these are Emil Lenngren's figures for his hand-written code."""
SAMPLE = 8
"""Programs of each stage."""
_VERIFYING = {"name": "verifier", "stages": [{"name": "verify", "space": "p256", "operation": "verify"}]}


def winners(target: str, titles) -> Iterator[Figure]:
    for title in titles:
        workload, settings = RUNS[title]
        for stage in explore(workload, target, Options(settings=settings)).stages[-1 if "fixed" in title else 0 :]:
            row = stage.winner
            assert row.deployable, row.warnings
            what = f"{target}, {title}, {stage.name}: `{row.config}`, {row.code_bytes:,} B of code"
            yield Figure(what, row.simulated_cycles, "cycles", at_most=GOALS.get((target, title, stage.name)))


def smallest_verifier() -> Iterator[Figure]:
    result = explore(Workload.model_validate(_VERIFYING), "cortex-m0plus", Options(objective="code"))
    row = result.stages[0].winner
    what = f"the smallest P-256 verifier on cortex-m0plus, `{row.config}`"
    yield Figure(f"{what}: linked code", result.footprint.shipped_code_bytes, "B", at_most=3500)
    yield Figure(f"{what}: RAM", result.footprint.shipped_ram_bytes, "B", at_most=1000)
    yield Figure(what, row.simulated_cycles, "cycles")


def accuracy(target: str) -> Iterator[Figure]:
    errors = [
        abs(compared.error_percent)
        for workload, settings in RUNS.values()
        for stage in (0, 1)
        for compared in compare_sample(
            load_target(target), Options(settings=settings), SAMPLE, workload, stage
        ).values()
    ]
    yield Figure(
        f"estimates against {len(errors)} simulated programs on {target}, mean", mean(errors), "%", at_most=0.5
    )
    yield Figure("the same, worst", max(errors), "%", at_most=3)


def _cold_explorations() -> Iterator[Figure]:
    for workload in ("ecdh", "ecdsa", "ed25519"):
        with TemporaryDirectory() as home:
            found = timed(COMMAND, "explore", workload, "--target", "cortex-m4", home=Path(home))
        yield Figure(f"`explore {workload}` on cortex-m4, from an empty cache", found.seconds, "s", at_most=20)


def measure() -> Iterator[Figure]:
    yield from winners("cortex-m4f", ["X25519"])
    for target in TARGETS:
        yield from winners(target, RUNS)
        yield from accuracy(target)
    yield from smallest_verifier()
    yield from _cold_explorations()

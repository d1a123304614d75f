"""The study for processor architects: its time from a cold cache, its bounds, and its results beside the paper's."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from pydantic import TypeAdapter

from benchmarks.figures import Figure
from cyclescout.explorer.study.results import Study


def _cold_study() -> tuple[Study, float]:
    with TemporaryDirectory() as home:
        command, start = [Path(sys.executable).with_name("cyclescout"), "study", "--json"], perf_counter()
        printed = subprocess.run(command, env=os.environ | {"CYCLESCOUT_HOME": home}, capture_output=True, check=True)
        return TypeAdapter(Study).validate_python(json.loads(printed.stdout)), perf_counter() - start


def _least_over_dataflow(study: Study) -> float:
    """Of every machine, of those that had one instruction more or less, and of those with one limit put back."""
    ratios = []
    for kernel in study.kernels:
        for found in (each for each in kernel.findings if each.target != "dataflow"):
            tried = [each.cycles for gain in found.gains for each in (gain.before, gain.after)]
            limited = [found.cycles, *(each.cycles for each in found.bottlenecks)]
            ratios += [min(*tried, *limited) / kernel.on("dataflow").cycles, min(limited) / found.dataflow_cycles]
    return min(ratios)


def measure() -> Iterator[Figure]:
    study, seconds = _cold_study()
    what = f"the eight ciphers and modexp from a cold cache, {study.simulation_count:,} simulations"
    yield Figure(what, seconds, "s", at_most=120)
    yield Figure("the fewest cycles of any machine, over the dataflow machine's", _least_over_dataflow(study), "×", 1)

    kernels, extended = {kernel.name: kernel for kernel in study.kernels}, study.target_named("4w")
    speed_ups = {
        "4w over 4w-base, arithmetic mean (paper: 59 %)": extended.mean_speed_up.arithmetic,
        "the same without rotates (paper: 74 %)": extended.mean_speed_up_over_no_rotates.arithmetic,
        "4w over 4w-base, IDEA (paper: 159 %)": kernels["idea"].on("4w").speed_up,
        "4w over 4w-base, modexp": kernels["modexp"].on("4w").speed_up,
        "more cycles without rotates, MARS (paper: 40 %)": kernels["mars"].findings[0].speed_up_over_no_rotates,
        "more cycles without rotates, RC6 (paper: 24 %)": kernels["rc6"].findings[0].speed_up_over_no_rotates,
    }
    for what, ratio in speed_ups.items():
        yield Figure(what, 100 * (ratio - 1), "%")
    best = max(kernel.findings[0].predictability.best_data_percent for kernel in study.kernels if kernel.data_bytes)
    yield Figure("the most predictable instruction of a cipher's data path (paper: 6.3 %)", best, "%")

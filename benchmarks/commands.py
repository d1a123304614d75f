"""How long a user waits for the command line. Each figure is a whole process."""

import os
import subprocess
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, home_with_builds, timed
from scripts.processes import free_port

PAPER = ("explore", "ssl-handset", "--target", "handset")
MODERN = ("explore", "tls13-rsa", "--target", "cortex-m4", "--include-unsafe")


def measure() -> Iterator[Figure]:
    yield Figure("`--help`", median(timed(COMMAND, "--help").seconds for _ in range(5)), "s", at_most=0.3)
    yield Figure("first `make run`, from installed packages to printed winners", _first_run_s(), "s", at_most=60)
    timed(COMMAND, *PAPER)
    with home_with_builds() as home:
        calibrating = timed(COMMAND, "calibrate", "--target", "handset", home=home)
        yield Figure("`calibrate`, builds present", calibrating.seconds, "s", at_most=10)
    with home_with_builds() as home:
        first = timed(COMMAND, *PAPER, home=home)
        yield Figure("first `explore ssl-handset`, builds present", first.seconds, "s")
        yield Figure("its peak memory", first.megabytes, "MB", at_most=500)

    with home_with_builds() as home:
        usual_s, megabytes = _from_cold_traces(2048, home)
        yield Figure("the whole modern space for `tls13-rsa`, 2048 bits, cold traces", usual_s, "s", at_most=10)
        yield Figure("its peak memory", megabytes, "MB", at_most=1000)
        large_s, megabytes = _from_cold_traces(4096, home)
        yield Figure("the same at 4096 bits", large_s, "s")
        yield Figure("that over the time at 2048 bits", large_s / usual_s, "×", at_most=10)
        yield Figure("its peak memory", megabytes, "MB")


def _from_cold_traces(bits: int, home) -> tuple[float, float]:
    """Another seed shares the calibration, but no key, trace or simulation."""
    sized = (*MODERN, "--bits", str(bits))
    timed(COMMAND, *sized, "--verify", "0", home=home)
    found = [timed(COMMAND, *sized, "--seed", str(seed), home=home) for seed in range(2, 5 if bits == 2048 else 3)]
    return median(run.seconds for run in found), max(run.megabytes for run in found)


def _first_run_s() -> float:
    """The command of `make run`, in an empty home."""
    with TemporaryDirectory() as home:
        command = [COMMAND, "serve", "--example", "--port", str(free_port())]
        environment, start = os.environ | {"CYCLESCOUT_HOME": home}, perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environment, text=True, **pipes) as server:
            printed = "".join(iter(lambda: _line_before_address(server), ""))
            seconds = perf_counter() - start
            server.terminate()
    assert "Stored as" in printed, printed
    return seconds


def _line_before_address(server: subprocess.Popen) -> str:
    line = server.stdout.readline()
    return "" if line.startswith("Dashboard:") else line

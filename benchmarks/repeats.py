"""How long a user waits for what was computed before. Each figure is the median of five whole processes."""

from collections.abc import Iterator
from pathlib import Path
from random import randrange
from statistics import median

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, timed

QUESTIONS = (("ssl-handset", "handset"), ("tls13-rsa", "cortex-m4"), ("tls13", "cortex-m4"))
RUNS = 5


def measure() -> Iterator[Figure]:
    for workload, target in QUESTIONS:
        explore = (COMMAND, "explore", workload, "--target", target)
        stored_id = timed(*explore, "--json").json["id"]
        yield Figure(f"`explore {workload} --target {target}`, repeated", _median_s(*explore), "s", at_most=1)
        yield Figure("`show` of it", _median_s(COMMAND, "show", stored_id), "s", at_most=0.6)
        # No question is asked twice, so each ranks anew from the cached traces and calibrations.
        first_ms = randrange(10**5, 10**6)
        changed = (timed(*explore, "--deadline-ms", str(first_ms + run)).seconds for run in range(RUNS))
        yield Figure("`explore` again with another limit", median(changed), "s")


def _median_s(*command: str | Path) -> float:
    return median(timed(*command).seconds for _ in range(RUNS))

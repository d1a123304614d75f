"""`explore tls13-rsa` on a Cortex-M4, side by side with release 0.1.0, whose source comes from git."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, timed

RELEASE_COMMIT = "66c605a"
EXPLORE = (COMMAND, "explore", "tls13-rsa", "--target", "cortex-m4")
NEW_SEEDS = (2, 3, 4)
_ROOT = Path(__file__).parents[1]


def measure() -> Iterator[Figure]:
    archive = subprocess.run(["git", "archive", RELEASE_COMMIT, "src"], cwd=_ROOT, capture_output=True)
    if archive.returncode:
        print(f"Skipped: this checkout lacks commit {RELEASE_COMMIT}.", file=sys.stderr)
        return
    with TemporaryDirectory() as scratch:
        subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)
        homes = {Path(scratch, "src"): Path(scratch, "then"), _ROOT / "src": Path(scratch, "now")}
        for source in homes:
            compileall.compile_dir(source, quiet=2)

        def both_s(seed: int) -> list[float]:
            """In turn, so that a slow minute of the machine falls on both."""
            return [
                timed(*EXPLORE, f"--seed={seed}", home=home, source=source).seconds for source, home in homes.items()
            ]

        yield from _compared("from an empty cache", *both_s(1), at_most=1 / 2)
        then_s, now_s = map(median, zip(*map(both_s, NEW_SEEDS), strict=True))
        yield from _compared(f"with new keys, median of {len(NEW_SEEDS)}", then_s, now_s, at_most=1 / 3)


def _compared(what: str, then_s: float, now_s: float, at_most: float) -> Iterator[Figure]:
    yield Figure(f"`explore tls13-rsa` on `cortex-m4` {what}", now_s, "s")
    yield Figure("the same in 0.1.0", then_s, "s")
    yield Figure("the first over the second", now_s / then_s, "×", at_most=at_most)

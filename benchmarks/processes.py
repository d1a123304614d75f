"""Timing the command line as whole processes."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from cyclescout.common.cache import home_folder

COMMAND = Path(sys.executable).with_name("cyclescout")

# A child starts with its parent's peak memory, so a small process in between does the starting.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    printed: str

    @property
    def json(self):
        return json.loads(self.printed)


def timed(*command: str | Path, home: Path | None = None, source: Path | None = None) -> Timed:
    """With `source`, the package is imported from that folder."""
    environment = os.environ | {"CYCLESCOUT_HOME": str(home or home_folder())}
    environment |= {"PYTHONPATH": str(source)} if source else {}
    done = subprocess.run([sys.executable, "-c", _TIMER, *command], env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    seconds, kibibytes = map(float, done.stderr.split()[-2:])
    return Timed(seconds, kibibytes * 1024 / 1e6, done.stdout)


@contextmanager
def home_with_builds() -> Iterator[Path]:
    """It has what this run has compiled, and nothing else."""
    builds = home_folder() / "cache" / "builds"
    builds.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home:
        (Path(home) / "cache").mkdir()
        (Path(home) / "cache" / "builds").symlink_to(builds)
        yield Path(home)


def seconds(work) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start

"""Feeds readers with generated bad input. A case's number is its seed, so `--first N --count 1` repeats it."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from tests.fuzzing.readers import READERS
from tests.fuzzing.running import run_cases

parser = ArgumentParser(prog="python -m tests.fuzzing", description=__doc__)
parser.add_argument("folder", type=Path, help="where inputs that fail are left")
parser.add_argument("readers", nargs="+", choices=READERS)
parser.add_argument("--first", type=int, default=0)
parser.add_argument("--count", type=int, default=1000)
parser.add_argument("--seconds", type=float, default=10, help="of processor time, for one input")
parser.add_argument("--megabytes", type=int, default=1024, help="of resident memory")
asked = parser.parse_args()

asked.folder.mkdir(exist_ok=True)
has_failed = False
for name in asked.readers:
    numbers = range(asked.first, asked.first + asked.count)
    reader = READERS[name](asked.folder)
    counts, failures = run_cases(name, reader, numbers, asked.folder, asked.seconds, asked.megabytes)
    for number, failure in failures.items():
        print(f"{name} {number}: {failure}")
    print(f"{name}: {counts['read']} read, {counts['refused']} refused, {len(failures)} failed", flush=True)
    has_failed |= bool(failures)
sys.exit(has_failed)

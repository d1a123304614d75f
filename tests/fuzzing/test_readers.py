import re
import subprocess
import sys
from pathlib import Path

QUICK_READERS = ("targets", "workloads", "batches", "logs", "key_texts", "elf_files", "result_files")
_FAULTY = """
import ctypes, itertools, pathlib, sys, time
from cyclescout.common.errors import InputError
from tests.fuzzing.running import run_cases

class Reader:
    def make(random):
        return b""

    def read(path):
        number = int(path.stem[-1])
        if number == 5:
            raise InputError("Refused.")
        faults = "{}[0]", "ctypes.string_at(1)", "all(itertools.count(1))", "b'x' * (200 << 20), time.sleep(9)", "None"
        eval(faults[number])

counts, failures = run_cases("faulty", Reader, range(6), pathlib.Path(sys.argv[1]), 0.5, 100)
print(dict(counts), *(each.splitlines()[-1] for each in failures.values()), sep="\\n")
"""


def python(*arguments):
    """Not pytest's own process, whose threads a fork would lose."""
    return subprocess.run([sys.executable, *arguments], cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_bad_input_is_read_or_refused_within_the_caps(tmp_path):
    ran = python("-m", "tests.fuzzing", tmp_path, *QUICK_READERS, "--count", "100")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    counts = {name: int(read) for name, read in re.findall(r"(\w+): (\d+) read", ran.stdout)}
    assert tuple(counts) == QUICK_READERS
    # If none got through, the inputs would have tested only the first check.
    assert all(read >= 3 for read in counts.values()), counts


def test_a_traceback_a_crash_a_hang_and_greed_are_all_noticed(tmp_path):
    assert python("-c", _FAULTY, tmp_path).stdout.splitlines() == [
        "{'read': 1, 'refused': 1}",
        "KeyError: 0",
        "The process ended with status -11.",
        "It did not end within 0.5 s.",
        "It took more than 100 MiB.",
    ]

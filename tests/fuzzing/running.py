"""Runs cases in a process that may die, each under a cap on processor time and memory."""

import faulthandler
import multiprocessing
import resource
import signal
import traceback
import warnings
from collections import Counter
from pathlib import Path
from random import Random

from cyclescout.common.errors import InputError

_FORKING = multiprocessing.get_context("fork")
_PASSES = ("read", "refused")


def run_cases(name, reader, numbers, folder, seconds, megabytes):
    """Counts the inputs read and refused. The others are failures, by their number, and stay in the folder."""
    counts, failures, left = Counter(), {}, list(numbers)
    while left:
        ours, theirs = _FORKING.Pipe(duplex=False)
        process = _FORKING.Process(target=_serve, args=(name, reader, left, folder, seconds, theirs))
        process.start()
        theirs.close()
        while left:
            number, outcome = left.pop(0), _outcome(process, ours, seconds, megabytes)
            if outcome not in _PASSES:
                failures[number] = outcome
                break
            counts[outcome] += 1
        process.kill()
        process.join()
    return counts, failures


def _outcome(process, pipe, seconds, megabytes):
    # A limit on address space would not do: the tracer reserves far more than it touches.
    while not pipe.poll(0.02):
        if int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * resource.getpagesize() > megabytes << 20:
            return f"It took more than {megabytes} MiB."
    try:
        return pipe.recv()
    except EOFError:
        process.join()
    if -process.exitcode in (signal.SIGPROF, signal.SIGALRM):
        return f"It did not end within {seconds} s."
    return f"The process ended with status {process.exitcode}."


def _serve(name, reader, numbers, folder, seconds, pipe):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.enable()
    # The default actions end the process, even in native code.
    for timer in (signal.SIGPROF, signal.SIGALRM):
        faulthandler.register(timer, chain=True)
    # A warning would reach the user's terminal, with a line of our source.
    warnings.simplefilter("error")
    for number in numbers:
        path = folder / f"{name}-{number}.input"
        path.write_bytes(reader.make(Random(f"{name} {number}")))
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, 60 + 10 * seconds)
        try:
            reader.read(path)
            outcome = "read"
        except InputError:
            outcome = "refused"
        except Exception:
            outcome = traceback.format_exc()
        signal.setitimer(signal.ITIMER_PROF, 0)
        if outcome in _PASSES:
            path.unlink()
        pipe.send(outcome)

"""Runs the command line in a fork of a process that has done its imports, which spares each call a second or two.

The installed script, with its lazy imports, is run by the tests of the manual, the wheel, signals and pipes.
"""

import multiprocessing
import os
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    ["pytest", "cyclescout.app.cli.main", "cyclescout.app.workers.work", "cyclescout.app.reports.formats"]
)


def run_command(words, folder):
    with TemporaryDirectory() as scratch:
        streams = Path(scratch, "stdout"), Path(scratch, "stderr")
        process = _FORKS.Process(target=_main, args=(words, folder, dict(os.environ), streams))
        process.start()
        process.join()
        return CompletedProcess(words, process.exitcode, *(each.read_text() for each in streams))


def _main(words, folder, environment, streams):
    for number, path in enumerate(streams, 1):
        with path.open("w") as file:
            os.dup2(file.fileno(), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = words

    from cyclescout.app.cli.main import main

    main()

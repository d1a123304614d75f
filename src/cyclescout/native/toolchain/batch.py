"""Compiles many small files in one process of clang, which takes as long to start as to compile one of them.

Its driver starts a process for each file, but its front end takes any number. So the driver is only asked for the front
end's arguments.
"""

import shlex
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.native.toolchain.compiler import run_zig, zig

_BOUNDARY = "end_of_unit"
"""All units report their frames to one stream, where a unit with only this function parts them."""


def compile_together(flags: Sequence[str], sources: Sequence[Path]) -> list[tuple[bytes, str]]:
    """Each C file's object, and its report of stack usage."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "boundary.c").write_text(f"void {_BOUNDARY}(void) {{}}\n")
        # An object is written beside its source, so each source has a stand-in here.
        units = [folder / f"unit{number}.c" for number in range(len(sources))]
        for unit, source in zip(units, sources, strict=True):
            unit.write_text(f'#include "{source.absolute()}"\n')
        inputs = (name for unit in units for name in (unit.name, "boundary.c"))
        printed = zig("clang", *_front_end_arguments(tuple(flags)), *inputs, folder=folder)
        reports = [""]
        for line in printed.splitlines(keepends=True):
            if f":{_BOUNDARY}\t" in line:
                reports.append("")
            else:
                reports[-1] += line
        return [(unit.with_suffix(".o").read_bytes(), report) for unit, report in zip(units, reports[:-1], strict=True)]


@lru_cache(maxsize=32)
def _front_end_arguments(flags: tuple[str, ...]) -> list[str]:
    command = run_zig("clang", *flags, "-fstack-usage", "-###", "-c", "-x", "c", "/dev/null").stderr.splitlines()[-1]
    words = shlex.split(command)
    words[words.index("-stack-usage-file") + 1] = "/dev/stdout"
    # One unit's memory must be freed before the next.
    return [word for word in words[words.index("-cc1") : words.index("-o")] if word != "-disable-free"]

"""Printing: results on stdout, progress on stderr. Users' text is never read as markup."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars
from rich.table import Column, Table

from cyclescout.common.progress import Progress


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(to_json(value, indent=2 if sys.stdout.isatty() else None) + b"\n")
    sys.stdout.flush()


def table(*headers: str) -> Table:
    """A header that starts with > marks a column of numbers. Nothing is ever cut: text folds."""
    columns = (
        Column(header[1:], justify="right", no_wrap=True) if header.startswith(">") else Column(header, overflow="fold")
        for header in headers
    )
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """One bar a phase, on a terminal; they vanish at the end."""
    errors = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Bars(*columns, console=errors, transient=True, redirect_stdout=False, disable=not errors.is_terminal)
    tasks: dict[str, TaskID] = {}

    def report(phase: str, done: int, total: int) -> None:
        if phase not in tasks:
            tasks[phase] = bars.add_task(phase)
        bars.update(tasks[phase], completed=done, total=total)

    with bars:
        yield report

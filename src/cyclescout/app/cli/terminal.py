"""Printing: results go to stdout. Users' text is never read as markup."""

import sys
from typing import Any

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Column, Table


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

"""A table of text, which the terminal, Markdown and HTML each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    headers: Sequence[str]
    """One that starts with > marks a column of numbers."""
    lines: Sequence[Sequence[str]]

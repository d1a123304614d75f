"""A verdict, as the terminal opens with it."""

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from cyclescout.explorer.results import Verdict

_COLOURS = {"deployable": "green", "as-expected": "green", "over-limits": "red", "wrong-result": "red"}


def print_verdict(out: Console, verdict: Verdict) -> None:
    out.print(_laid_out(verdict))


def lines_of(out: Console, verdict: Verdict) -> int:
    return len(out.render_lines(_laid_out(verdict)))


def _laid_out(verdict: Verdict) -> Group:
    sections = Table.grid(padding=(0, 1))
    sections.add_column(style="bold", no_wrap=True)
    sections.add_column(overflow="fold")
    for title, sentences in verdict.sections.items():
        sections.add_row(title, " ".join(sentences))
    return Group(Text(verdict.headline, f"bold {_COLOURS.get(verdict.standing, 'yellow')}"), sections)

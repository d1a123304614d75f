"""A study: its answer, the machines compared, and one of them from inside."""

from rich.cells import cell_len
from rich.console import Console

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.reports.study_tables import comparison_tables, target_tables
from cyclescout.app.reports.tables import Table
from cyclescout.app.storage.studies import StoredStudy

_GAP = 2


def print_study(stored: StoredStudy, target: str | None = None) -> None:
    out, study = console(), stored.result
    shown = study.target_named(target or stored.target)
    out.print(study.answer[0], style="bold")
    for paragraph in study.answer[1:]:
        out.print(f"\n{paragraph}")
    for part in (*comparison_tables(study), *target_tables(study, shown)):
        _print_table(out, part)
    out.print("", *study.notes, sep="\n", style="dim")
    if stored.id:
        hint = f" `cyclescout show {stored.id} --target NAME` looks inside another machine."
        out.print(f"Stored as study {stored.id}.{hint if study.targets[1:] else ''}")


def _print_table(out: Console, shown: Table) -> None:
    out.print(f"\n{shown.title}", style="bold")
    out.print(shown.note, style="dim")
    for number, columns in enumerate(_columns_that_fit(shown, out.width)):
        rows = table(*(shown.headers[column] for column in columns))
        for line in shown.lines:
            rows.add_row(*(line[column] for column in columns))
        out.print(rows, new_line_start=number > 0)


def _columns_that_fit(shown: Table, width: int) -> list[list[int]]:
    """A table that is wider than the terminal goes on in another, with its first column again."""
    headers = [header.removeprefix(">") for header in shown.headers]
    widths = [max(map(cell_len, column)) + _GAP for column in zip(headers, *shown.lines, strict=True)]
    parts = [[0]]
    for column in range(1, len(widths)):
        if parts[-1][1:] and sum(widths[kept] for kept in (*parts[-1], column)) - _GAP > width:
            parts.append([0])
        parts[-1].append(column)
    return parts

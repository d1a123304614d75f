"""A study: its answer, the machines compared, and one of them from inside."""

from rich.console import Console

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.reports.messages import Table
from cyclescout.app.reports.study_tables import comparison_tables, target_tables
from cyclescout.app.storage.studies import StoredStudy


def print_study(stored: StoredStudy, target: str | None = None) -> None:
    out, study = console(), stored.result
    shown = study.target_named(target or stored.target)
    out.print(study.answer[0], style="bold")
    for paragraph in study.answer[1:]:
        out.print(f"\n{paragraph}")
    for each in (*comparison_tables(study), *target_tables(study, shown)):
        _print_table(out, each)
    out.print("", *study.notes, sep="\n", style="dim")
    hint = f" `cyclescout show {stored.id} --target NAME` looks inside another machine." * bool(study.targets[1:])
    out.print(f"Stored as study {stored.id}.{hint}")


def _print_table(out: Console, shown: Table) -> None:
    out.print(f"\n{shown.title}", style="bold")
    out.print(shown.note, style="dim")
    rows = table(*shown.headers)
    for line in shown.lines:
        rows.add_row(*line)
    out.print(rows)

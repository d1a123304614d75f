"""An imported board: how well its models predict whole operations, and what was wrong with its log."""

from cyclescout.app.cli.terminal import console, table
from cyclescout.explorer.platforms.boards.importing import BoardReport


def print_board_report(report: BoardReport) -> None:
    out = console()
    for bench in report.benches:
        title = f"{bench.id.title} on {report.board.name}"
        out.print(f"{title}, from {bench.reading_count:,} measured calls", style="bold")
        rows = table("Whole operation, never fitted", ">Measured\ncycles", ">Estimated\ncycles", ">Error")
        for check in bench.checks:
            cycles = f"{check.measured_cycles:,}", f"{check.estimated_cycles:,}"
            rows.add_row(check.label, *cycles, f"{check.error_percent:+.2f} %")
        out.print(rows, "", sep="\n")
    for warning in report.warnings:
        out.print(warning, style="yellow")

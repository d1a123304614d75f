"""Each stage's winner and leaders, then the totals."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from cyclescout.app.cli.terminal import table
from cyclescout.app.cli.views.units import bytes_or_unknown, time_and_energy
from cyclescout.app.reports import summary
from cyclescout.app.reports.alternatives import alternative_tables
from cyclescout.app.reports.messages import message_tables
from cyclescout.common.units import counted
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.single_runs.simulation import SimulatedRow


def print_rankings(out: Console, result: Exploration, stages: Sequence[StageResult], top: int) -> None:
    for stage in stages:
        _print_stage(out, result, stage, top)
        out.print()

    theirs = (shown for found in result.alternatives for shown in alternative_tables(result, found, top))
    for shown in (*message_tables(result, stages), *theirs):
        lines = table(*shown.headers)
        for line in shown.lines:
            lines.add_row(*line)
        out.print(Text(shown.title, "bold"), shown.note, lines, "", sep="\n")

    totals = table("All stages", f">Cycles ({result.totals_basis})", ">Estimated", ">Saving")
    for total in summary.totals(result):
        cost = time_and_energy(result.milliseconds(total.cycles), result.microjoules(total.cycles))
        totals.add_row(f"{total.name}: {total.meaning}", f"{total.cycles:,}", cost, f"{total.saving_percent:.1f} %")
    if totals.row_count:
        out.print(totals, "", sep="\n")
    if any(stage.winner.measured_spread_cycles is not None for stage in stages):
        out.print("± is half the distance between the quartiles of the samples.")


def _print_stage(out: Console, result: Exploration, stage: StageResult, top: int) -> None:
    winner = stage.winner
    out.print(Text.assemble((stage.name, "bold"), f": {stage.description}" if stage.description else ""))
    out.print(
        Text.assemble(
            "Winner: ",
            (winner.config, "bold green"),
            f", {winner.cycles:,} cycles ({winner.basis})\n",
            f"Takes {time_and_energy(winner.estimated_time_ms, winner.estimated_energy_uj)} (estimated)\n",
            f"Saves {stage.saving_percent:.1f} % of the conventional cycles ({stage.saving_basis})",
        )
    )
    if winner.p99_cycles:
        out.print(f"That is its mean; its 99th percentile is {winner.p99_cycles:,} cycles ({winner.basis})")
    if (saving := stage.saving_against_today_percent) is not None:
        verb = "Saves" if saving >= 0 else "Costs another"
        out.print(f"{verb} {abs(saving):.1f} % of today's {stage.today_cycles:,} cycles")
    out.print(Padding("; ".join(axis.label(winner.parameters[axis.name]) for axis in stage.axes), (0, 2), expand=False))
    print_warnings(out, winner)
    if words := summary.deployable_words(stage):
        out.print(words)

    confirmed = f">{result.calibration_basis.capitalize()}"
    of_all = f"Of {counted(stage.configuration_count, 'configuration')}"
    rows = table(">Rank", of_all, ">Estimated", confirmed, ">RAM", ">Code")
    ranks = [row.rank for row in stage.ranking[: top + 1]]
    shown = stage.ranking[:top]
    for row in shown if stage.conventional in shown else (*shown, stage.conventional):
        is_conventional = row == stage.conventional
        rows.add_row(
            f"{'=' if ranks.count(row.rank) > 1 else ''}{row.rank or ''}",
            row.config + ("\n(conventional)" if is_conventional else ""),
            _with_percentile(row.estimated_cycles, row.estimated_p99_cycles) if row.is_modelled else "",
            _confirmed_cycles(row),
            f"≥ {row.workspace_bytes:,}" if row.ram_bytes is None else f"{row.ram_bytes:,}",
            bytes_or_unknown(row.code_bytes),
            style="dim" if is_conventional else None,
        )
    for column, unit in zip(rows.columns[2:], ("cycles", "cycles", "bytes", "bytes"), strict=True):
        column.header = f"{column.header}\n{unit}"
    out.print(rows)
    if stage.over_limits_count:
        out.print(f"{stage.over_limits_count:,} more break a limit.")


def _confirmed_cycles(row: Row) -> str:
    spread = "" if row.measured_spread_cycles is None else f" ± {row.measured_spread_cycles // 2:,}"
    return "" if row.basis == "estimated" else _with_percentile(row.cycles, row.p99_cycles, spread)


def _with_percentile(cycles: int, p99_cycles: int | None, spread: str = "") -> str:
    return f"{cycles:,}{spread}" + (f"\np99 {p99_cycles:,}" if p99_cycles else "")


def print_marks(out: Console, row: Row | SimulatedRow) -> None:
    if row.constant_time == "passed":
        out.print("It passed the constant-time test on this target.")
    elif row.constant_time == "untested" and row.deployable:
        out.print("Its constant time is untested.")
    if row.warnings:
        out.print("Warnings:" if row.deployable else "Not deployable:", style="yellow")
        _print_list(out, row.warnings)


def print_warnings(out: Console, row: Row) -> None:
    print_marks(out, row)
    if row.broken_limits:
        out.print("Breaks a limit:", style="red")
        _print_list(out, row.broken_limits)


def _print_list(out: Console, texts: Sequence[str]) -> None:
    for text in texts:
        out.print(Padding(f"- {text}", (0, 0, 0, 2), expand=False))

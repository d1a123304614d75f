"""An exploration: each stage's winner and leaders, then the totals."""

from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.units import bytes_or_unknown, time_and_energy
from cyclescout.app.reports import summary
from cyclescout.app.reports.messages import message_tables
from cyclescout.app.reports.units import counted
from cyclescout.explorer.host import is_host
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.explorer.simulation import SimulatedRow


def print_exploration(exploration_id: str, result: Exploration, stages: Sequence[StageResult], top: int) -> None:
    out = console()
    out.print(
        f"{result.workload} on {result.target} at {result.clock_hz / 1e6:g} MHz, seed {result.seed}", style="bold"
    )
    for stage in stages:
        out.print()
        _print_stage(out, result, stage, top)

    for each in message_tables(result, stages):
        lines = table(*each.headers)
        for line in each.lines:
            lines.add_row(*line)
        out.print("", Text(each.title, "bold"), each.note, lines, sep="\n")

    totals = table("All stages", f">Cycles ({result.totals_basis})", ">Estimated", ">Saving")
    for total in summary.totals(result):
        if total.cycles is None:
            totals.add_row(f"{total.name}: {total.meaning}")
        else:
            cost = time_and_energy(result.milliseconds(total.cycles), result.microjoules(total.cycles))
            totals.add_row(f"{total.name}: {total.meaning}", f"{total.cycles:,}", cost, f"{total.saving_percent:.1f} %")
    out.print("", totals, "", sep="\n")
    _print_footprint(out, result)
    for note in result.notes:
        out.print(note)
    if accuracy := result.accuracy:
        programs = counted(accuracy.program_count, f"{result.calibration_basis} program")
        out.print(
            f"Estimates differ from the {programs} by "
            f"{accuracy.mean_error_percent:.3f} % (mean) and {accuracy.worst_error_percent:.3f} % (worst)."
        )
    if is_host(result.provenance.target):
        out.print(f"Measured on {result.provenance.target['description']}; ± is half the quartiles' distance.")
    elif result.calibration_basis == "measured":
        out.print(
            "The estimates come from models measured on the board, and nothing is simulated. RAM counts the "
            "workspace alone: stack and code depend on the board's compiler."
        )
    if accuracy := result.bench_accuracy:
        out.print(
            f"Estimates differ from the {accuracy.program_count} programs that the bench measured by "
            f"{accuracy.mean_error_percent:.3f} % (mean) and {accuracy.worst_error_percent:.3f} % (worst)."
        )
    out.print(f"Stored as {exploration_id}. `cyclescout show {exploration_id} --top 20` shows more.")


def _print_footprint(out: Console, result: Exploration) -> None:
    footprint, options = result.footprint, result.provenance.options
    if footprint.ram_bytes and footprint.code_bytes:
        out.print(
            f"The winners need {footprint.ram_bytes:,} bytes of RAM and, together, {footprint.code_bytes:,} of code."
        )
    if options.deadline_ms:
        out.print(
            f"The longest operation takes up to {time_and_energy(footprint.longest_ms, None)} (estimated, with "
            f"{footprint.margin_percent:.2f} % for the model's error)."
        )
    if not footprint.fits:
        out.print("Nothing fits the limits. These winners come nearest:", style="bold red")
        _print_list(out, footprint.broken_limits)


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
    if (saving := stage.saving_against_today_percent) is not None:
        verb = "Saves" if saving >= 0 else "Costs another"
        out.print(f"{verb} {abs(saving):.1f} % of today's {stage.today_cycles:,} cycles")
    out.print(Padding("; ".join(axis.label(winner.parameters[axis.name]) for axis in stage.axes), (0, 2), expand=False))
    print_warnings(out, winner)
    if words := summary.deployable_words(stage):
        out.print(words)

    confirmed = ">Measured" if is_host(result.provenance.target) else ">Simulated"
    of_all = f"Of {counted(stage.configuration_count, 'configuration')}"
    rows = table(">Rank", of_all, ">Estimated", confirmed, ">RAM", ">Code")
    ranks = [row.rank for row in stage.ranking[: top + 1]]
    shown = stage.ranking[:top]
    for row in shown if stage.conventional in shown else (*shown, stage.conventional):
        is_conventional = row == stage.conventional
        rows.add_row(
            f"{'=' if ranks.count(row.rank) > 1 else ''}{row.rank or ''}",
            row.config + ("\n(conventional)" if is_conventional else ""),
            f"{row.estimated_cycles:,}",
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
    return "" if row.basis == "estimated" else f"{row.cycles:,}{spread}"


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

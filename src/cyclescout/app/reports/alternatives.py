"""Libraries and accelerators in tables, for the terminal, the reports and the dashboard."""

from collections.abc import Iterator

from cyclescout.app.reports.tables import Table
from cyclescout.common import units
from cyclescout.explorer.results import Alternative, AlternativeRow, Exploration

_ROWS_LISTED = 8


def alternative_tables(result: Exploration, alternative: Alternative, top: int = _ROWS_LISTED) -> Iterator[Table]:
    if not (best := alternative.best):
        return
    if alternative.changes:
        yield _changes(result, alternative)
    yield _stages(result, alternative, best)
    if alternative.ranking[1:]:
        yield _ranking(result, alternative, top)
    if alternative.failures:
        lines = [(failure.config, failure.cause) for failure in alternative.failures]
        yield Table(
            f"Settings of {alternative.name} that fail", "They are in no ranking.", ["Settings", "Cause"], lines
        )


def _signed(amount: int, size: str) -> str:
    return f"{'+' if amount > 0 else '−'}{size}" if amount else "0"


def _changes(result: Exploration, alternative: Alternative) -> Table:
    lines = [
        (
            "; ".join(change.lines),
            _signed(change.cycles, units.duration(result.milliseconds(abs(change.cycles)))),
            *(
                _signed(size_bytes, units.whole(abs(size_bytes)))
                for size_bytes in (change.stack_bytes, change.heap_bytes, change.ram_bytes, change.code_bytes)
            ),
        )
        for change in alternative.changes
    ]
    note = "What each change adds, in time and in bytes, when the others are made. All RAM includes static data."
    headers = ["Lines", ">Time", ">Stack", ">Heap", ">All RAM", ">Flash"]
    return Table(f"What to change in {alternative.name}", note, headers, lines)


def _stages(result: Exploration, alternative: Alternative, best: AlternativeRow) -> Table:
    rows = {"At its best" if alternative.ranking[1:] else alternative.name: best}
    if (default := alternative.default) and default.settings != best.settings:
        rows = {alternative.starting_point.capitalize(): default} | rows
    lines = []
    for stage in result.stages:
        theirs, ours = best.cycles_by_stage.get(stage.name), stage.winner.cycles
        if not theirs and alternative.kind == "accelerator":
            continue
        cells = (units.whole(row.cycles_by_stage.get(stage.name)) for row in rows.values())
        lines.append(
            (stage.name, *cells, units.whole(ours), units.factor(theirs / ours) if theirs else "it lacks this")
        )
    headers = ["Stage", *(f">{title}" for title in rows), ">Cyclescout's code", ">Theirs over ours"]
    return Table(f"{alternative.title} by stage", f"In cycles. Its own are {best.basis}.", headers, lines)


def _ranking(result: Exploration, alternative: Alternative, top: int) -> Table:
    def line(rank: int, row: AlternativeRow) -> tuple[str, ...]:
        changes = row.config.removeprefix(alternative.name).strip() or alternative.starting_point
        marks = [*(["over limits"] if row.broken_limits else []), *([] if row.deployable else ["not deployable"])]
        sizes = map(units.whole, (row.stack_bytes, row.heap_bytes, row.ram_bytes, row.code_bytes))
        return str(rank), changes, units.duration(result.milliseconds(row.cycles)), *sizes, ", ".join(marks)

    ranked = enumerate(alternative.ranking, 1)
    lines = [line(rank, row) for rank, row in ranked if rank <= top or row == alternative.default]
    note = f"The best of {len(alternative.ranking):,} that were simulated, and the starting point. Sizes are in bytes."
    headers = [">Rank", "Changes", ">Time", ">Stack", ">Heap", ">All RAM", ">Flash", "Marks"]
    return Table(f"Settings of {alternative.name}", note, headers, lines)

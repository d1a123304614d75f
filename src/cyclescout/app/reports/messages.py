"""Ciphers and hashes in tables and words, for the terminal, the reports and the dashboard."""

from collections.abc import Sequence

from cyclescout.app.reports.tables import Table
from cyclescout.common import units
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.families.ciphers.results.messages import best_of_each, cost_at, message_stages, session_shares

_LISTED_LENGTHS = (64, 1 << 10, 16 << 10)
_SESSION_LENGTHS = tuple(1 << power for power in range(10, 21, 2))
_LEAST_TELLING_SHARE = 0.1


def length(size_bytes: float) -> str:
    for unit, scale in (("MB", 1 << 20), ("KB", 1 << 10)):
        if size_bytes >= scale:
            return f"{round(size_bytes / scale, 1 if size_bytes < 100 * scale else 0):,g} {unit}"
    return f"{size_bytes:.0f} B"


def crossover_words(result: Exploration) -> str:
    stages = message_stages(result)
    if len(stages) != 1 or stages[0].crossover_bytes is None:
        return ""
    return f"From an estimated {length(stages[0].crossover_bytes)} on, the data costs more than the public-key work."


def telling_stages(result: Exploration) -> list[StageResult]:
    """Those whose cost by length is worth showing: not the few short hashes of a handshake."""
    stages = message_stages(result)
    share = sum(stage.winner.cycles for stage in stages) / sum(stage.winner.cycles for stage in result.stages)
    return stages if share >= _LEAST_TELLING_SHARE or session_shares(result) else []


def message_tables(result: Exploration, stages: Sequence[StageResult]) -> list[Table]:
    """`stages` are the result's, with their rankings."""
    plain = [stage for stage in telling_stages(result) if not stage.ranked_axis]
    jobs = dict.fromkeys(stage.rival_for for stage in result.stages)
    by_job = (_primitives([stage for stage in plain if stage.rival_for == job]) for job in jobs)
    found = (*by_job, *map(_ranked_values, stages), _shares(result))
    return [table for table in found if table.lines]


def _cells(row: Row) -> list[str]:
    return [units.decimal(row.estimated_cycles_per_byte), units.whole(row.estimated_setup_cycles)]


def _primitives(stages: Sequence[StageResult]) -> Table:
    """Of stages that do one job, or are no rivals."""

    def line(stage: StageResult) -> list[str]:
        costs = (cost_at(stage, size) for size in _LISTED_LENGTHS)
        per_byte = (units.decimal(cost.cycles / cost.data_bytes if cost else None) for cost in costs)
        return [stage.name, *_cells(stage.winner), *per_byte, ("no", "yes")[stage.winner.deployable]]

    job = stages[0].rival_for if stages else None
    return Table(
        f"Each {job}, by cycles per byte" if job else "Each stage's winner, by cycles per byte",
        "Estimated cycles. Those under a length are per byte, with the key set-up spread over that much data.",
        ["Stage", ">Per byte", ">Set-up", *(f">{length(size)}" for size in _LISTED_LENGTHS), "Deployable"],
        list(map(line, stages)),
    )


def _ranked_values(stage: StageResult) -> Table:
    title = stage.ranked_axis.title if stage.ranked_axis else ""
    return Table(
        f"The best row of each {title.lower()}, on {length(stage.data_bytes)}",
        "Estimated cycles.",
        [title, ">In all", ">Per byte", ">Set-up", "Deployable"],
        [
            [label, units.whole(row.estimated_cycles), *_cells(row), ("no", "yes")[row.deployable]]
            for label, row in best_of_each(stage)
        ],
    )


def _shares(result: Exploration) -> Table:
    listed = [shares for shares in session_shares(result) if shares.data_bytes in _SESSION_LENGTHS]
    return Table(
        "Where a session's cycles go",
        f"Estimated, with the winners. {crossover_words(result)}".strip(),
        ["Data", ">Public key", ">Key set-up", ">Cipher", ">Hash or tag"],
        [[length(at.data_bytes), *map(units.percent, (at.public_key, at.setup, at.cipher, at.hash))] for at in listed],
    )

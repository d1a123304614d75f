"""The leaders of an exploration that is still running."""

from collections.abc import Sequence

from rich.table import Table

from cyclescout.app.cli.terminal import table
from cyclescout.app.leaders import StageLeader


def leaders_table(leaders: Sequence[StageLeader]) -> Table:
    rows = table("Stage", "Leader so far", ">Cycles", "Basis")
    for leader in leaders:
        rows.add_row(leader.stage, leader.config, f"{leader.cycles:,}", ", ".join((leader.basis, *leader.marks)))
    return rows

"""Stored explorations."""

from collections.abc import Sequence

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.storage.explorations import ExplorationListing


def print_listing(listings: Sequence[ExplorationListing]) -> None:
    if not listings:
        console().print("Nothing is stored yet. Try: cyclescout explore ssl-handset --target handset")
        return
    rows = table(">Id", "When", "Workload", "Target", ">Seed", ">Adaptive cycles")
    for each in listings:
        outcome = each.status if each.adaptive_cycles is None else f"{each.adaptive_cycles:,} {each.totals_basis}"
        when = f"{each.created_at.astimezone():%Y-%m-%d %H:%M}"
        rows.add_row(each.id, when, each.workload, each.target, str(each.seed), outcome)
    console().print(rows)

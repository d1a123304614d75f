"""Stored explorations and studies."""

from collections.abc import Sequence

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.listings import ExplorationListing


def print_listing(listings: Sequence[Job]) -> None:
    if not listings:
        console().print("Nothing is stored yet. Try: cyclescout explore ssl-handset --target handset")
        return
    rows = table(">Id", "When", "Workload", "Target", ">Seed", ">Adaptive cycles")
    for each in listings:
        outcome = "study, " * (each.kind == "study") + each.status
        if isinstance(each, ExplorationListing) and each.adaptive_cycles is not None:
            outcome = f"{each.adaptive_cycles:,} {each.totals_basis}"
        when = f"{each.created_at.astimezone():%Y-%m-%d %H:%M}"
        rows.add_row(each.id, when, each.workload, each.target, str(each.seed), outcome)
    console().print(rows)


def print_job(job: Job) -> None:
    """One that has no result, or none yet."""
    step = f" ({job.progress.phase}, {job.progress.done} of {job.progress.total})" if job.progress else ""
    console().print(f"{job.workload} on {job.target}, seed {job.seed}: {job.status}{step}. {job.error or ''}".rstrip())

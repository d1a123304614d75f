"""Stored results."""

from collections.abc import Mapping, Sequence

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.leaders import leaders_table
from cyclescout.app.storage.jobs import Job
from cyclescout.app.storage.listings import ExplorationListing


def print_listing(jobs: Sequence[Job], standings: Mapping[str, str]) -> None:
    """`standings` are the verdicts of the explorations that have one, by id."""
    if not jobs:
        console().print("Nothing is stored yet. Try: cyclescout explore tls13 --target nrf52840")
        return
    rows = table(">Id", "When", "Name", "Outcome")
    for job in jobs:
        outcome = job.status if job.kind == "exploration" else f"{job.kind}, {job.status}"
        if isinstance(job, ExplorationListing) and job.id in standings:
            outcome = f"{standings[job.id].replace('-', ' ')}\n{job.adaptive_cycles:,} cycles, {job.totals_basis}"
        when = f"{job.created_at.astimezone():%Y-%m-%d %H:%M}"
        rows.add_row(job.id, when, job.name, outcome)
    console().print(rows)


def identified(job: Job) -> str:
    return f"{job.kind} {job.id} ({job.name}, {job.created_at.astimezone():%Y-%m-%d %H:%M})"


def print_job(job: Job) -> None:
    """One that has no result, or none yet."""
    step = f" ({job.progress.phase}, {job.progress.done} of {job.progress.total})" if job.progress else ""
    console().print(f"{job.name}: {job.status}{step}. {job.error or ''}".rstrip())
    if job.progress and job.progress.leaders:
        console().print(leaders_table(job.progress.leaders))

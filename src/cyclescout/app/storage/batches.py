"""Batches: explorations that were submitted together, and are compared in one table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import get_args

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.storage.jobs import UNFINISHED, cancel_jobs, is_id, new_id, new_job_row
from cyclescout.app.storage.listings import LISTED, ExplorationListing, listing_fields
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import BatchRow, JobRow, Status
from cyclescout.explorer.sweeps import Outcome, Point, SweepPlan, SweepResult, summarise


@dataclass(frozen=True)
class PlannedMember:
    point: Point
    spec: ExplorationSpec
    error: str | None
    """Why it cannot run, if that is known beforehand."""


@dataclass(frozen=True, kw_only=True)
class BatchMember(ExplorationListing):
    """A line of the comparison table."""

    point: Point


@dataclass(frozen=True)
class BatchListing:
    id: str
    name: str
    status: Status
    """Once all members have ended: cancelled if one was, else succeeded if one did, else failed."""
    created_at: datetime
    member_count: int
    finished_count: int
    counts: dict[str, int]
    """Members, by status."""

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


@dataclass(frozen=True)
class Batch(BatchListing):
    dimensions: dict[str, list[str | int | float | bool | None]]
    """The values of each, in the order given."""
    members: list[BatchMember]
    sweep: SweepResult | None = None
    """Of the members that have succeeded, if the batch has sweeps."""


def add_batch(session: Session, *, name: str, members: Sequence[PlannedMember], sweep: SweepPlan | None = None) -> str:
    batch = BatchRow(id=new_id(), created_at=datetime.now(UTC), name=name, sweep=sweep and asdict(sweep))
    session.add(batch)
    session.flush()
    for position, member in enumerate(members):
        row = new_job_row(member.spec)
        row.batch_id, row.created_at, row.position, row.point = batch.id, batch.created_at, position, member.point
        if member.error:
            row.status, row.error, row.finished_at = "failed", member.error, batch.created_at
        session.add(row)
    session.flush()
    return batch.id


def load_batch(session: Session, *, batch_id: str) -> Batch:
    row = _row(session, batch_id)
    query = LISTED.add_columns(JobRow.point).where(JobRow.batch_id == row.id).order_by(JobRow.position)
    members = [BatchMember(**each) for each in listing_fields(session, query)]
    names = members[0].point if members else {}
    dimensions = {name: list(dict.fromkeys(member.point[name] for member in members)) for name in names}
    listing = _listing(row, Counter(member.status for member in members))
    sweep = summarise(SweepPlan(**row.sweep), _outcomes(members)) if row.sweep else None
    return Batch(**vars(listing), dimensions=dimensions, members=members, sweep=sweep)


def _outcomes(members: Sequence[BatchMember]) -> list[Outcome]:
    return [
        Outcome(
            each.id,
            each.point,
            cycles,
            basis,
            time_ms,
            {winner.stage: winner.config for winner in each.winners},
            fits=all(winner.fits for winner in each.winners),
        )
        for each in members
        if (cycles := each.adaptive_cycles) and (basis := each.totals_basis) and (time_ms := each.adaptive_ms)
    ]


def load_batch_progress(session: Session, *, batch_id: str) -> BatchListing:
    return _listings(session, [_row(session, batch_id)])[0]


def list_batches(session: Session, *, limit: int, offset: int = 0) -> Page[BatchListing]:
    """Newest first."""
    rows = session.scalars(select(BatchRow).order_by(BatchRow.created_at.desc()).limit(limit).offset(offset)).all()
    total = session.execute(select(func.count(BatchRow.id))).scalar_one()
    return Page(_listings(session, rows), total, limit, offset)


def cancel_batch(session: Session, *, batch_id: str) -> BatchListing:
    """Members that have ended keep their results."""
    cancel_jobs(session, JobRow.batch_id == _row(session, batch_id).id)
    batch = load_batch_progress(session, batch_id=batch_id)
    if batch.status != "cancelled":
        raise ConflictError(f"The batch {batch.id} has already {batch.status}.")
    return batch


def delete_batch(session: Session, *, batch_id: str) -> None:
    """With its members."""
    session.execute(delete(BatchRow).where(BatchRow.id == _row(session, batch_id).id))


def _row(session: Session, batch_id: str) -> BatchRow:
    row = session.get(BatchRow, batch_id) if is_id(batch_id) else None
    if row is None:
        raise NotFoundError(f"No batch has the id {batch_id[:80]!r}.")
    return row


def _listings(session: Session, rows: Sequence[BatchRow]) -> list[BatchListing]:
    counts: dict[str | None, dict[Status, int]] = {row.id: {} for row in rows}
    query = select(JobRow.batch_id, JobRow.status, func.count()).where(JobRow.batch_id.in_(counts))
    for batch_id, status, count in session.execute(query.group_by(JobRow.batch_id, JobRow.status)):
        counts[batch_id][status] = count
    return [_listing(row, counts[row.id]) for row in rows]


def _listing(row: BatchRow, found: Mapping[Status, int]) -> BatchListing:
    counts = {status: found.get(status, 0) for status in get_args(Status)}
    total, unfinished = sum(counts.values()), sum(counts[status] for status in UNFINISHED)
    status: Status
    if unfinished:
        status = "running" if counts["running"] or counts["succeeded"] else "queued"
    else:
        status = "cancelled" if counts["cancelled"] else "succeeded" if counts["succeeded"] else "failed"
    return BatchListing(row.id, row.name, status, row.created_at, total, total - unfinished, counts)

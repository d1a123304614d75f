"""Batches: explorations that were submitted together, and are compared in one table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import get_args

from sqlalchemy import delete, func, select, union_all
from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.storage.jobs import UNFINISHED, cancel_jobs, is_id, new_id, new_job_row
from cyclescout.app.storage.listings import WITH_FIGURES, ExplorationListing, listed_rows, with_figures
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import BatchRow, JobRow, Status
from cyclescout.explorer.sweeps import Point, SweepPlan, SweepResult, SweptRun, summarise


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
    """Once all members have ended: cancelled if one was or none is left, else succeeded if one did, else failed."""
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


@dataclass(frozen=True)
class PackedBatch:
    """Ready to be inserted."""

    row: BatchRow
    members: Sequence[JobRow]


def pack_batch(name: str, members: Sequence[PlannedMember], sweep: SweepPlan | None = None) -> PackedBatch:
    batch = BatchRow(id=new_id(), created_at=datetime.now(UTC), name=name, sweep=sweep and asdict(sweep))
    rows = [new_job_row(member.spec.packed()) for member in members]
    for position, (row, member) in enumerate(zip(rows, members, strict=True)):
        row.batch_id, row.created_at, row.position, row.point = batch.id, batch.created_at, position, member.point
        if member.error:
            row.status, row.error, row.finished_at = "failed", member.error, batch.created_at
    return PackedBatch(batch, rows)


def insert_batch(session: Session, *, batch: PackedBatch) -> str:
    session.add(batch.row)
    session.flush()
    session.add_all(batch.members)
    session.flush()
    return batch.row.id


def load_batch(session: Session, *, batch_id: str) -> Batch:
    row = _row(session, batch_id)
    query = WITH_FIGURES.add_columns(JobRow.point).where(JobRow.batch_id == row.id).order_by(JobRow.position)
    members = [BatchMember(**with_figures(found)) for found in listed_rows(session, query)]
    names = members[0].point if members else {}
    dimensions = {name: list(dict.fromkeys(member.point[name] for member in members)) for name in names}
    listing = _listing(row, Counter(member.status for member in members))
    sweep = summarise(SweepPlan(**row.sweep), _outcomes(members)) if row.sweep else None
    return Batch(**vars(listing), dimensions=dimensions, members=members, sweep=sweep)


def _outcomes(members: Sequence[BatchMember]) -> list[SweptRun]:
    return [
        SweptRun(
            member.id,
            member.point,
            cycles,
            basis,
            time_ms,
            {winner.stage: winner.config for winner in member.winners},
            fits=all(winner.fits for winner in member.winners),
        )
        for member in members
        if (cycles := member.adaptive_cycles) and (basis := member.totals_basis) and (time_ms := member.adaptive_ms)
    ]


def load_batch_progress(session: Session, *, batch_id: str) -> BatchListing:
    return _listings(session, [_row(session, batch_id)])[0]


def list_batches(session: Session, *, limit: int, offset: int = 0) -> Page[BatchListing]:
    """Newest first."""
    rows = session.scalars(select(BatchRow).order_by(BatchRow.created_at.desc()).limit(limit).offset(offset)).all()
    total = session.execute(select(func.count(BatchRow.id))).scalar_one()
    return Page(_listings(session, rows), total, limit, offset)


def list_recent(session: Session, *, limit: int, offset: int = 0) -> Page[ExplorationListing | BatchListing]:
    """Batches, and the explorations that are in none. Newest first."""
    singles = select(JobRow.id, JobRow.created_at).where(JobRow.kind == "exploration", JobRow.batch_id.is_(None))
    both = union_all(singles, select(BatchRow.id, BatchRow.created_at)).subquery()
    ids = session.scalars(
        select(both.c.id).order_by(both.c.created_at.desc(), both.c.id).limit(limit).offset(offset)
    ).all()
    explorations = listed_rows(session, WITH_FIGURES.where(JobRow.id.in_(ids)))
    found: list[ExplorationListing | BatchListing] = [ExplorationListing(**with_figures(row)) for row in explorations]
    found += _listings(session, session.scalars(select(BatchRow).where(BatchRow.id.in_(ids))).all())
    total = session.execute(select(func.count()).select_from(both)).scalar_one()
    return Page(sorted(found, key=lambda work: ids.index(work.id)), total, limit, offset)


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
        status = "cancelled" if counts["cancelled"] or not total else "succeeded" if counts["succeeded"] else "failed"
    return BatchListing(row.id, row.name, status, row.created_at, total, total - unfinished, counts)

"""Figures on the queue as a whole."""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import product
from typing import get_args

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cyclescout.app.storage.tables import JobRow, Kind, Status


@dataclass(frozen=True)
class QueueStatistics:
    counts: dict[tuple[Kind, Status], int]
    retry_count: int
    oldest_s: float
    """The age of the oldest queued job, or 0."""


def queue_statistics(session: Session) -> QueueStatistics:
    counts = dict.fromkeys(product(get_args(Kind), get_args(Status)), 0)
    grouped = select(JobRow.kind, JobRow.status, func.count()).group_by(JobRow.kind, JobRow.status)
    counts |= {(kind, status): count for kind, status, count in session.execute(grouped)}
    retry_count = session.scalar(select(func.sum(JobRow.attempts - 1)).where(JobRow.attempts > 1)) or 0
    oldest = session.scalar(select(func.min(JobRow.created_at)).where(JobRow.status == "queued"))
    return QueueStatistics(counts, retry_count, (datetime.now(UTC) - oldest).total_seconds() if oldest else 0)

"""Finding explorations. A listing has the headline figures, and needs no result unpacked."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from sqlalchemy import false, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import Job, is_id, job_fields
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import ExplorationRow, JobRow, Status
from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Basis, StageResult

ListingOrder = Literal[
    "created_at", "-created_at", "workload", "-workload", "target", "-target", "adaptive_cycles", "-adaptive_cycles"
]
"""A minus sign puts the greatest first."""

JOBS_WITH_RESULTS = select(JobRow, ExplorationRow).outerjoin(ExplorationRow, ExplorationRow.id == JobRow.id)
_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class StageWinner:
    stage: str
    config: str
    cycles: int
    basis: Basis
    ram_bytes: int | None
    code_bytes: int | None
    deployable: bool

    @classmethod
    def of(cls, stage: StageResult) -> Self:
        row = stage.winner
        return cls(stage.name, row.config, row.cycles, row.basis, row.ram_bytes, row.code_bytes, row.deployable)


@dataclass(frozen=True, kw_only=True)
class ExplorationListing(Job):
    """The figures are null until it has succeeded."""

    clock_hz: int | None = None
    conventional_cycles: int | None = None
    adaptive_cycles: int | None = None
    adaptive_ms: float | None = None
    saving_percent: float | None = None
    totals_basis: Basis | None = None
    winners: tuple[StageWinner, ...] = ()


def listing_fields(job: JobRow, result: ExplorationRow | None) -> dict[str, Any]:
    if result is None:
        return job_fields(job)
    return job_fields(job) | {
        "clock_hz": result.clock_hz,
        "conventional_cycles": result.conventional_cycles,
        "adaptive_cycles": result.adaptive_cycles,
        "adaptive_ms": 1000 * result.adaptive_cycles / result.clock_hz,
        "saving_percent": 100 * (1 - result.adaptive_cycles / result.conventional_cycles),
        "totals_basis": result.totals_basis,
        "winners": tuple(StageWinner(**each) for each in result.winners),
    }


def list_explorations(
    session: Session,
    *,
    limit: int,
    offset: int = 0,
    sort: ListingOrder = "-created_at",
    status: Status | None = None,
    workload: str | None = None,
    target: str | None = None,
    batch_id: str | None = None,
) -> Page[ExplorationListing]:
    wanted = {"kind": "exploration", "status": status, "workload": workload, "target": target, "batch_id": batch_id}
    conditions = [
        getattr(JobRow, name) == value if value.isprintable() else false()
        for name, value in wanted.items()
        if value is not None
    ]
    name = sort.lstrip("-")
    column = ExplorationRow.adaptive_cycles if name == "adaptive_cycles" else getattr(JobRow, name)
    order = column.desc() if sort.startswith("-") else column.asc()
    # On a column that has no nulls, NULLS LAST would only keep PostgreSQL from using the index.
    order = order.nulls_last() if name == "adaptive_cycles" else order
    query = JOBS_WITH_RESULTS.where(*conditions).order_by(order, JobRow.position, JobRow.id)
    items = [ExplorationListing(**listing_fields(*row)) for row in session.execute(query.limit(limit).offset(offset))]
    return Page(items, session.execute(select(func.count()).where(*conditions)).scalar_one(), limit, offset)


def resolve_id(session: Session, *, prefix: str) -> str:
    """The one exploration whose id starts so."""
    prefix = prefix.strip().lower()
    query = select(JobRow.id).where(JobRow.kind == "exploration", JobRow.id.startswith(prefix)).limit(2)
    found = session.scalars(query).all() if is_id(prefix) and len(prefix) >= _SHORTEST_PREFIX else []
    if not found:
        raise NotFoundError(f"No exploration has the id {prefix[:80]!r}. `cyclescout list` shows the stored ones.")
    if len(found) > 1:
        raise InputError(f"Several explorations have an id that starts with {prefix!r}; give more of it.")
    return found[0]

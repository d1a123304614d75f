"""Finding explorations. A listing has the headline figures, and needs no result unpacked."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from sqlalchemy import Select, false, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import JOB_FIELDS, Job, is_id, with_progress
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import ExplorationRow, JobRow, Status
from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Basis, StageResult

ListingOrder = Literal[
    "created_at", "-created_at", "workload", "-workload", "target", "-target", "adaptive_cycles", "-adaptive_cycles"
]
"""A minus sign puts the greatest first."""

_HEADLINE = ("clock_hz", "conventional_cycles", "adaptive_cycles", "totals_basis", "winners")
_JOBS, _RESULTS = JobRow.__table__, ExplorationRow.__table__
_JOBS_AND_RESULTS = _JOBS.outerjoin(_RESULTS)
_COLUMNS = (*(_JOBS.c[name] for name in JOB_FIELDS), *(_RESULTS.c[name] for name in _HEADLINE))
LISTED = select(*_COLUMNS).select_from(_JOBS_AND_RESULTS)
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
    fits: bool = True
    """Whether it keeps the user's limits together with the other winners."""

    @classmethod
    def of(cls, stage: StageResult, *, fits: bool) -> Self:
        row = stage.winner
        return cls(stage.name, row.config, row.cycles, row.basis, row.ram_bytes, row.code_bytes, row.deployable, fits)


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

    @property
    def breaks_a_limit(self) -> bool:
        return not all(winner.fits for winner in self.winners)


def listing_fields(session: Session, query: Select[Any]) -> list[dict[str, Any]]:
    """The arguments of `ExplorationListing`, for each row of a query that builds on `LISTED`."""
    # Plain rows, because the ORM's objects would double the time that a list takes.
    result = session.connection().execute(query)
    names = tuple(result.keys())
    found = [with_progress(dict(zip(names, row, strict=True))) for row in result.all()]
    for each in found:
        each["winners"] = tuple(StageWinner(**winner) for winner in each["winners"] or ())
        if cycles := each["adaptive_cycles"]:
            each["adaptive_ms"] = 1000 * cycles / each["clock_hz"]
            each["saving_percent"] = 100 * (1 - cycles / each["conventional_cycles"])
    return found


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
        _JOBS.c[name] == value if value.isprintable() else false()
        for name, value in wanted.items()
        if value is not None
    ]
    column = LISTED.selected_columns[sort.lstrip("-")]
    first = column.desc() if sort.startswith("-") else column.asc()
    # The page's ids are found first, so that only its own rows are joined and read.
    ids = select(_JOBS.c.id).where(*conditions).correlate(None)
    if column.key in _HEADLINE:
        ids, first = ids.select_from(_JOBS_AND_RESULTS), first.nulls_last()
    order = first, _JOBS.c.position, _JOBS.c.id
    query = LISTED.where(_JOBS.c.id.in_(ids.order_by(*order).limit(limit).offset(offset))).order_by(*order)
    items = [ExplorationListing(**each) for each in listing_fields(session, query)]
    total = session.connection().execute(select(func.count()).where(*conditions)).scalar_one()
    return Page(items, total, limit, offset)


def resolve_id(session: Session, *, prefix: str) -> str:
    """The one exploration or study whose id starts so or, for `latest`, the newest."""
    prefix = prefix.strip().lower()
    ids = select(JobRow.id).where(JobRow.kind.in_(("exploration", "study")))
    if prefix == "latest" and (newest := session.scalar(ids.order_by(JobRow.created_at.desc(), JobRow.position))):
        return newest
    query = ids.where(JobRow.id.startswith(prefix)).limit(2)
    found = session.scalars(query).all() if is_id(prefix) and len(prefix) >= _SHORTEST_PREFIX else []
    if not found:
        raise NotFoundError(f"No exploration has the id {prefix[:80]!r}, and no study. `cyclescout list` shows them.")
    if len(found) > 1:
        raise InputError(f"Several results have an id that starts with {prefix!r}; give more of it.")
    return found[0]

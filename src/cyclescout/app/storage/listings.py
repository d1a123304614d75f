"""Finding jobs. A listing has the headline figures, and needs no result unpacked."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self

from sqlalchemy import Integer, Select, bindparam, func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import IS_LISTED, JOB_FIELDS, Job, is_id, with_progress
from cyclescout.app.storage.latest import is_latest, latest_id
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import ExplorationRow, JobRow, ListedKind, ResultRow, Status
from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Basis, StageResult

ListingOrder = Literal[
    "created_at", "-created_at", "workload", "-workload", "target", "-target", "adaptive_cycles", "-adaptive_cycles"
]
"""A minus sign puts the greatest first."""

_FIGURES = ("clock_hz", "conventional_cycles", "adaptive_cycles", "totals_basis", "winners")
_JOBS, _EXPLORATIONS, _RESULTS = JobRow.__table__, ExplorationRow.__table__, ResultRow.__table__
_JOB_COLUMNS = select(*(_JOBS.c[name] for name in JOB_FIELDS))
WITH_FIGURES = _JOB_COLUMNS.add_columns(*(_EXPLORATIONS.c[name] for name in _FIGURES)).outerjoin(_EXPLORATIONS)
_WITH_HEADLINE = _JOB_COLUMNS.add_columns(_RESULTS.c.headline).outerjoin(_RESULTS)
_SHORTEST_PREFIX = 4


@dataclass(frozen=True)
class JobListing(Job):
    headline: str | None
    """The first sentence of its answer, once it has succeeded."""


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


def listed_rows(session: Session, query: Select[Any], values: dict[str, Any] | None = None) -> list[dict[str, Any]]:
    # Plain rows, because the ORM's objects would double the time that a list takes.
    result = session.connection().execute(query, values)
    names = tuple(result.keys())
    return [with_progress(dict(zip(names, row, strict=True))) for row in result.all()]


def with_figures(row: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `ExplorationListing`, from a row of a query that builds on `WITH_FIGURES`."""
    row["winners"] = tuple(StageWinner(**winner) for winner in row["winners"] or ())
    if cycles := row["adaptive_cycles"]:
        row["adaptive_ms"] = 1000 * cycles / row["clock_hz"]
        row["saving_percent"] = 100 * (1 - cycles / row["conventional_cycles"])
    return row


def list_jobs(
    session: Session, *, kind: ListedKind, limit: int, offset: int = 0, status: Status | None = None
) -> Page[JobListing]:
    """Newest first."""
    rows, total = _page(session, _WITH_HEADLINE, "-created_at", limit, offset, kind=kind, status=status)
    return Page([JobListing(**row) for row in rows], total, limit, offset)


def list_explorations(
    session: Session, *, limit: int, offset: int = 0, sort: ListingOrder = "-created_at", **filters: str | None
) -> Page[ExplorationListing]:
    """A filter is a column of the jobs, and the value that it must have."""
    rows, total = _page(session, WITH_FIGURES, sort, limit, offset, kind="exploration", **filters)
    return Page([ExplorationListing(**with_figures(row)) for row in rows], total, limit, offset)


def _page(
    session: Session, listed: Select[Any], sort: ListingOrder, limit: int, offset: int, **filters: str | None
) -> tuple[list[dict[str, Any]], int]:
    wanted = {name: value for name, value in filters.items() if value is not None}
    if not all(value.isprintable() for value in wanted.values()):
        return [], 0
    page, count = _queries(listed, sort, tuple(wanted))
    rows = listed_rows(session, page, {**wanted, "limit": limit, "offset": offset}) if limit else []
    return rows, session.connection().execute(count, wanted).scalar_one()


@cache
def _queries(listed: Select[Any], sort: ListingOrder, filtered: tuple[str, ...]) -> tuple[Select[Any], Select[Any]]:
    """For a page and for the total. Building them takes longer than running them."""
    conditions = [_JOBS.c[name] == bindparam(name) for name in filtered]
    column = listed.selected_columns[sort.lstrip("-")]
    first = column.desc() if sort.startswith("-") else column.asc()
    # The page's ids are found first, so that only its own rows are joined and read.
    ids = select(_JOBS.c.id).where(*conditions).correlate(None)
    if column.key in _FIGURES:
        ids, first = ids.outerjoin(_EXPLORATIONS), first.nulls_last()
    order = first, _JOBS.c.position, _JOBS.c.id
    ids = ids.order_by(*order).limit(bindparam("limit", type_=Integer)).offset(bindparam("offset", type_=Integer))
    return listed.where(_JOBS.c.id.in_(ids)).order_by(*order), select(func.count()).where(*conditions)


def resolve_id(session: Session, *, prefix: str) -> str:
    """The one listed job whose id starts so or, for `latest`, the user's own last."""
    if is_latest(prefix):
        return latest_id(session)
    prefix = prefix.strip().lower()
    query = select(JobRow.id).where(IS_LISTED, JobRow.id.startswith(prefix)).limit(2)
    found = session.scalars(query).all() if is_id(prefix) and len(prefix) >= _SHORTEST_PREFIX else []
    if not found:
        raise NotFoundError(
            f"No exploration has the id {prefix[:80]!r}, and no study or measurement. `cyclescout list` shows them."
        )
    if len(found) > 1:
        raise InputError(f"Several results have an id that starts with {prefix!r}; give more of it.")
    return found[0]

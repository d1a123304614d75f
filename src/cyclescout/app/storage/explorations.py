"""Stored explorations."""

import secrets
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from cyclescout.app.storage.calibrations import load_models
from cyclescout.app.storage.database import NotFoundError
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.tables import ExplorationRow, StageRow
from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Exploration, Row
from cyclescout.macromodels.call_graphs import CallGraphs

_EXPLORATION = Packer(Exploration)
_RANKING = Packer(tuple[Row, ...])
_ID_BYTES = 6
_SHORTEST_PREFIX = 4


@dataclass(frozen=True, slots=True)
class ExplorationListing:
    id: str
    created_at: datetime
    status: str
    workload: str
    target: str
    seed: int
    adaptive_cycles: int | None
    conventional_cycles: int | None
    totals_basis: str | None


@dataclass(frozen=True, slots=True)
class StoredExploration:
    id: str
    status: str
    created_at: datetime
    result: Exploration

    def as_json(self) -> dict[str, Any]:
        head = {"id": self.id, "status": self.status, "created_at": self.created_at.isoformat()}
        return {**head, **_EXPLORATION.adapter.dump_python(self.result, mode="json")}


def save_exploration(session: Session, *, result: Exploration) -> StoredExploration:
    """Its calibrations must be stored already."""
    bare = replace(
        result,
        stages=tuple(replace(stage, ranking=()) for stage in result.stages),
        provenance=replace(result.provenance, models={}),
    )
    row = ExplorationRow(
        id=secrets.token_hex(_ID_BYTES),
        created_at=datetime.now(UTC),
        status="succeeded",
        workload=result.workload,
        target=result.target,
        seed=result.seed,
        adaptive_cycles=result.totals.adaptive,
        conventional_cycles=result.totals.conventional,
        totals_basis=result.totals_basis,
        summary=_EXPLORATION.pack(bare),
    )
    session.add(row)
    session.flush()
    for position, stage in enumerate(result.stages):
        assert stage.call_graphs is not None
        packed = {"ranking": _RANKING.pack(stage.ranking), "call_graphs": stage.call_graphs.to_bytes()}
        session.add(StageRow(exploration_id=row.id, position=position, calibration_id=stage.calibration, **packed))
    return StoredExploration(row.id, row.status, row.created_at, result)


def list_explorations(session: Session, *, limit: int) -> list[ExplorationListing]:
    """Newest first."""
    rows = session.scalars(select(ExplorationRow).order_by(ExplorationRow.created_at.desc()).limit(limit))
    fields = ExplorationListing.__dataclass_fields__
    listings = (ExplorationListing(*(getattr(row, name) for name in fields)) for row in rows)
    return [replace(listing, created_at=_in_utc(listing.created_at)) for listing in listings]


def resolve_id(session: Session, *, prefix: str) -> str:
    """The one id that starts so."""
    prefix = prefix.strip().lower()
    query = select(ExplorationRow.id).where(ExplorationRow.id.startswith(prefix, autoescape=True)).limit(2)
    found = session.scalars(query).all() if prefix.isalnum() and len(prefix) >= _SHORTEST_PREFIX else []
    if not found:
        raise NotFoundError(f"No exploration has the id {prefix[:80]!r}. `cyclescout list` shows the stored ones.")
    if len(found) > 1:
        raise InputError(f"Several explorations have an id that starts with {prefix!r}; give more of it.")
    return found[0]


def load_exploration(session: Session, *, exploration_id: str) -> StoredExploration:
    """The whole result, with rankings, call graphs and models."""
    row = session.get(ExplorationRow, exploration_id)
    if row is None or row.summary is None:
        raise NotFoundError(f"No exploration has the id {exploration_id[:80]!r}.")
    bare = _EXPLORATION.unpack(row.summary)
    stored = session.scalars(select(StageRow).where(StageRow.exploration_id == row.id).order_by(StageRow.position))
    stages = tuple(
        replace(stage, ranking=_RANKING.unpack(each.ranking), call_graphs=CallGraphs.from_bytes(each.call_graphs))
        for stage, each in zip(bare.stages, stored, strict=True)
    )
    calibration_ids = dict.fromkeys(stage.calibration for stage in stages)
    models = {each: load_models(session, calibration_id=each) for each in calibration_ids}
    result = replace(bare, stages=stages, provenance=replace(bare.provenance, models=models))
    return StoredExploration(row.id, row.status, _in_utc(row.created_at), result)


def _in_utc(moment: datetime) -> datetime:
    # SQLite drops the zone.
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)

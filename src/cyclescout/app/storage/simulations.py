"""Simulations of single rows of a stored exploration."""

import json
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from cyclescout.app.storage.explorations import record_simulation
from cyclescout.app.storage.jobs import Job, job_fields, job_row
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.specs import SPEC, SimulationSpec
from cyclescout.app.storage.tables import JobRow, ResultRow
from cyclescout.explorer import SimulatedRow

_RESULT = Packer(SimulatedRow)


@dataclass(frozen=True)
class Simulation(Job):
    exploration_id: str
    stage: str
    config: str
    result: SimulatedRow | None


def save_simulation(session: Session, *, job_id: str, spec: SimulationSpec, result: SimulatedRow) -> None:
    session.add(ResultRow(id=job_id, content=_RESULT.pack(result)))
    record_simulation(session, exploration_id=spec.exploration_id, stage=spec.stage, result=result)


def load_simulation(session: Session, *, simulation_id: str) -> Simulation:
    return _simulation(session, job_row(session, simulation_id, "simulation"))


def list_simulations(session: Session, *, exploration_id: str) -> list[Simulation]:
    """Newest first."""
    parent = job_row(session, exploration_id, "exploration")
    query = select(JobRow).where(JobRow.parent_id == parent.id, JobRow.kind == "simulation")
    rows = session.scalars(query.order_by(JobRow.created_at.desc()))
    return [_simulation(session, row) for row in rows.all()]


def _simulation(session: Session, row: JobRow) -> Simulation:
    # Its workload and target are left unread: a result opens even if today's checks would refuse those.
    spec, stored = json.loads(SPEC.unpack_json(row.spec)), session.get(ResultRow, row.id)
    result = _RESULT.unpack(stored.content) if stored else None
    place = {name: spec[name] for name in ("exploration_id", "stage", "config")}
    return Simulation(**job_fields(row), **place, result=result)

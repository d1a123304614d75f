"""Stored explorations: writing one, and reading as much of it as is needed."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.storage.calibrations import load_models
from cyclescout.app.storage.jobs import Job, add_succeeded_job, is_id, job_fields, job_row, succeeded_job_row
from cyclescout.app.storage.listings import StageWinner
from cyclescout.app.storage.packing import LinePacker, Packer, with_version, without_version
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import ExplorationRow, JobRow, StageRow
from cyclescout.explorer import SimulatedRow
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.macromodels.call_graphs import CallGraphs

_JOB = TypeAdapter(Job)
_EXPLORATION = Packer(Exploration)
_RANKING = LinePacker(Row)
_WINNERS = select(ExplorationRow.winners).where(ExplorationRow.id == bindparam("id"))
_RANKING_AT = select(StageRow.ranking).where(
    StageRow.exploration_id == bindparam("id"), StageRow.position == bindparam("position")
)


@dataclass(frozen=True)
class StoredExploration(Job):
    """One that has succeeded."""

    result: Exploration

    def as_json(self) -> dict[str, Any]:
        """The one shape that the command line, the API and the JSON export give."""
        return {**_JOB.dump_python(self, mode="json"), **_EXPLORATION.adapter.dump_python(self.result, mode="json")}


def save_exploration(session: Session, *, result: Exploration, started_at: datetime | None = None) -> StoredExploration:
    """Store one that was computed outside the queue, as a job that has succeeded."""
    made_from = result.provenance
    spec = ExplorationSpec.model_validate(
        {"workload": made_from.workload, "target": made_from.target, "options": made_from.options}
    )
    row = add_succeeded_job(session, spec, started_at)
    save_result(session, job_id=row.id, result=result)
    return StoredExploration(**job_fields(row), result=result)


def save_result(session: Session, *, job_id: str, result: Exploration) -> None:
    """Its calibrations must be stored already."""
    bare = replace(
        result,
        stages=tuple(replace(stage, ranking=()) for stage in result.stages),
        provenance=replace(result.provenance, models={}),
    )
    row = ExplorationRow(
        id=job_id,
        clock_hz=result.clock_hz,
        adaptive_cycles=result.totals.adaptive,
        conventional_cycles=result.totals.conventional,
        totals_basis=result.totals_basis,
        winners=_listed_winners(result),
        summary=_EXPLORATION.pack(bare),
    )
    session.add(row)
    session.flush()
    for position, stage in enumerate(result.stages):
        assert stage.call_graphs is not None
        packed = {"ranking": _RANKING.pack(stage.ranking), "call_graphs": with_version(stage.call_graphs.to_bytes())}
        session.add(StageRow(exploration_id=job_id, position=position, calibration_id=stage.calibration, **packed))


def load_summary(session: Session, *, exploration_id: str) -> StoredExploration:
    """Winners, totals and provenance, without rankings, call graphs or models."""
    row = succeeded_job_row(session, exploration_id, "exploration")
    summary = _still_there(session.scalar(select(ExplorationRow.summary).where(ExplorationRow.id == row.id)))
    return StoredExploration(**job_fields(row), result=_EXPLORATION.unpack(summary))


def load_stage(session: Session, *, summary: StoredExploration, name: str, call_graphs: bool = False) -> StageResult:
    """With its ranking. `explorer.breakdown.break_down` needs the call graphs too."""
    stage = summary.result.stage_named(name)
    position = summary.result.stages.index(stage)

    def read(column: InstrumentedAttribute[bytes]) -> bytes:
        query = select(column).where(StageRow.exploration_id == summary.id, StageRow.position == position)
        return _still_there(session.scalar(query))

    graphs = CallGraphs.from_bytes(without_version(read(StageRow.call_graphs))) if call_graphs else None
    return replace(stage, ranking=_RANKING.unpack(read(StageRow.ranking)), call_graphs=graphs)


def find_ranking_page(
    session: Session, *, exploration_id: str, stage: str, limit: int, offset: int
) -> Page[Row] | None:
    """In the ranking's own order, unpacking only those rows. If there is none, `load_stage` says why."""
    connection = session.connection()
    winners = connection.scalar(_WINNERS, {"id": exploration_id}) if is_id(exploration_id) else None
    if stage not in (names := [each["stage"] for each in winners or ()]):
        return None
    packed = connection.scalar(_RANKING_AT, {"id": exploration_id, "position": names.index(stage)})
    return _RANKING.unpack_page(_still_there(packed), limit, offset)


def load_exploration(session: Session, *, exploration_id: str, call_graphs: bool = True) -> StoredExploration:
    """The whole result, with rankings and models."""
    summary = load_summary(session, exploration_id=exploration_id)
    bare = summary.result
    stages = tuple(load_stage(session, summary=summary, name=one.name, call_graphs=call_graphs) for one in bare.stages)
    calibration_ids = dict.fromkeys(stage.calibration for stage in stages)
    models = {each: load_models(session, calibration_id=each) for each in calibration_ids}
    return replace(summary, result=replace(bare, stages=stages, provenance=replace(bare.provenance, models=models)))


def record_simulation(session: Session, *, exploration_id: str, stage: str, result: SimulatedRow) -> None:
    """Give it to every row of that program. Ranks, savings and totals stay as they were, each with its basis."""
    stored = session.get_one(ExplorationRow, exploration_id, with_for_update=True)
    summary = load_summary(session, exploration_id=exploration_id)
    if result.compiler != (ranked_with := summary.result.provenance.compiler):
        raise ConflictError(
            f"The ranking is for the compiler {ranked_with}, and this worker has {result.compiler}. "
            "Give it the same one, or explore again."
        )
    before = load_stage(session, summary=summary, name=stage)
    program = before.row_named(result.config).program

    def updated(row: Row) -> Row:
        if row.program != program:
            return row
        simulated = row.simulated(result.cycles, result.longest_gap_cycles)
        return simulated.tested(result.constant_time, result.deployable, result.warnings)

    stages = list(summary.result.stages)
    position = [each.name for each in stages].index(stage)
    stages[position] = replace(
        before, winner=updated(before.winner), conventional=updated(before.conventional), ranking=()
    )
    after = replace(summary.result, stages=tuple(stages))
    stored.summary, stored.winners = _EXPLORATION.pack(after), _listed_winners(after)
    session.get_one(StageRow, (exploration_id, position)).ranking = _RANKING.pack(map(updated, before.ranking))


def delete_exploration(session: Session, *, exploration_id: str) -> None:
    """With its result and simulations. If it is running, its worker stops at the next heartbeat."""
    session.execute(delete(JobRow).where(JobRow.id == job_row(session, exploration_id, "exploration").id))


def _listed_winners(result: Exploration) -> list[dict[str, Any]]:
    return [asdict(StageWinner.of(stage, fits=result.footprint.fits)) for stage in result.stages]


def _still_there(content: bytes | None) -> bytes:
    if content is None:
        raise NotFoundError("The exploration has just been deleted.")
    return content

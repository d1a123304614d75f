"""Stored explorations: writing one, and reading as much of it as is needed."""

from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import bindparam, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from cyclescout.app.errors import ConflictError
from cyclescout.app.storage.calibrations import load_models
from cyclescout.app.storage.jobs import is_id, job_fields, succeeded_job_row
from cyclescout.app.storage.listings import StageWinner
from cyclescout.app.storage.packing import LinePacker, Packer, with_version, without_version
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.results import Stored
from cyclescout.app.storage.tables import ExplorationRow, StageRow
from cyclescout.explorer.results import Exploration, Row, StageResult
from cyclescout.macromodels.call_graphs import CallGraphs
from cyclescout.macromodels.model import Macromodel

if TYPE_CHECKING:
    from cyclescout.explorer import SimulatedRow

_EXPLORATION = Packer(Exploration)
_RANKING = LinePacker(Row)
_WINNERS = select(ExplorationRow.winners).where(ExplorationRow.id == bindparam("id"))
_RANKING_AT = select(StageRow.ranking).where(
    StageRow.exploration_id == bindparam("id"), StageRow.position == bindparam("position")
)


@dataclass(frozen=True)
class PackedExploration:
    """A result in the parts that are stored, since a page seldom needs more than one stage's ranking."""

    summary: Exploration
    """Without rankings, call graphs or models."""
    rankings: tuple[bytes, ...]
    call_graphs: tuple[bytes, ...]
    models: dict[str, dict[str, Macromodel]]

    @classmethod
    def of(cls, result: Exploration) -> Self:
        bare_stages = tuple(replace(stage, ranking=(), call_graphs=None) for stage in result.stages)
        summary = replace(result, stages=bare_stages, provenance=replace(result.provenance, models={}))
        rankings, graphs = [], []
        for stage in result.stages:
            assert stage.call_graphs is not None
            rankings.append(_RANKING.pack(stage.ranking))
            graphs.append(with_version(stage.call_graphs.to_bytes()))
        return cls(summary, tuple(rankings), tuple(graphs), result.provenance.models)

    def unpacked(self) -> Exploration:
        """All but its call graphs."""
        rankings = zip(self.summary.stages, map(_RANKING.unpack, self.rankings), strict=True)
        stages = tuple(replace(stage, ranking=ranking) for stage, ranking in rankings)
        return replace(self.summary, stages=stages, provenance=replace(self.summary.provenance, models=self.models))

    def save(self, session: Session, *, job_id: str) -> None:
        """Its calibrations must be stored already."""
        summary = self.summary
        row = ExplorationRow(
            id=job_id,
            clock_hz=summary.clock_hz,
            adaptive_cycles=summary.totals.adaptive,
            conventional_cycles=summary.totals.conventional,
            totals_basis=summary.totals_basis,
            winners=_listed_winners(summary),
            summary=_EXPLORATION.pack(summary),
        )
        session.add(row)
        session.flush()
        for position, stage in enumerate(summary.stages):
            packed = {"ranking": self.rankings[position], "call_graphs": self.call_graphs[position]}
            session.add(StageRow(exploration_id=job_id, position=position, calibration_id=stage.calibration, **packed))


@dataclass(frozen=True)
class StoredExploration(Stored[Exploration]):
    KIND, PACKER = "exploration", _EXPLORATION

    result: Exploration

    @classmethod
    def save(cls, session: Session, *, job_id: str, result: Exploration) -> None:
        PackedExploration.of(result).save(session, job_id=job_id)

    @classmethod
    def load(cls, session: Session, *, job_id: str) -> "StoredExploration":
        return load_exploration(session, exploration_id=job_id)


def load_summary(session: Session, *, exploration_id: str) -> StoredExploration:
    """Winners, totals and provenance, without rankings, call graphs or models."""
    row = succeeded_job_row(session, exploration_id, "exploration")
    summary = session.scalar(select(ExplorationRow.summary).where(ExplorationRow.id == row.id))
    return StoredExploration(**job_fields(row), result=_EXPLORATION.unpack(StoredExploration.still_there(summary)))


def load_stage(session: Session, *, summary: StoredExploration, name: str, call_graphs: bool = False) -> StageResult:
    """With its ranking. `break_down` needs the call graphs too."""
    stage = summary.result.stage_named(name)
    position = summary.result.stages.index(stage)

    def read(column: InstrumentedAttribute[bytes]) -> bytes:
        query = select(column).where(StageRow.exploration_id == summary.id, StageRow.position == position)
        return StoredExploration.still_there(session.scalar(query))

    graphs = CallGraphs.from_bytes(without_version(read(StageRow.call_graphs))) if call_graphs else None
    return replace(stage, ranking=_RANKING.unpack(read(StageRow.ranking)), call_graphs=graphs)


def find_ranking_page(
    session: Session, *, exploration_id: str, stage: str, limit: int, offset: int
) -> Page[Row] | None:
    """In the ranking's own order, unpacking only those rows. If there is none, `load_stage` says why."""
    connection = session.connection()
    winners = connection.scalar(_WINNERS, {"id": exploration_id}) if is_id(exploration_id) else None
    if stage not in (names := [winner["stage"] for winner in winners or ()]):
        return None
    packed = connection.scalar(_RANKING_AT, {"id": exploration_id, "position": names.index(stage)})
    return _RANKING.unpack_page(StoredExploration.still_there(packed), limit, offset)


def load_exploration(session: Session, *, exploration_id: str, call_graphs: bool = False) -> StoredExploration:
    """The whole result, with rankings and models."""
    summary = load_summary(session, exploration_id=exploration_id)
    bare = summary.result
    stages = tuple(load_stage(session, summary=summary, name=one.name, call_graphs=call_graphs) for one in bare.stages)
    used = dict.fromkeys(stage.calibration for stage in stages)
    models = {calibration: load_models(session, calibration_id=calibration) for calibration in used}
    return replace(summary, result=replace(bare, stages=stages, provenance=replace(bare.provenance, models=models)))


def record_simulation(session: Session, *, exploration_id: str, stage: str, result: "SimulatedRow") -> None:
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
        simulated = row.simulated(result.mean_cycles or result.cycles, result.longest_gap_cycles, result.p99_cycles)
        return simulated.tested(result.constant_time, result.deployable, result.warnings)

    stages = list(summary.result.stages)
    position = [other.name for other in stages].index(stage)
    stages[position] = replace(
        before, winner=updated(before.winner), conventional=updated(before.conventional), ranking=()
    )
    after = replace(summary.result, stages=tuple(stages))
    stored.summary, stored.winners = _EXPLORATION.pack(after), _listed_winners(after)
    session.get_one(StageRow, (exploration_id, position)).ranking = _RANKING.pack(map(updated, before.ranking))


def _listed_winners(result: Exploration) -> list[dict[str, Any]]:
    return [asdict(StageWinner.of(stage, fits=result.footprint.fits)) for stage in result.stages]

"""From a request to what its jobs must do: all the checks of a submission, with nothing written."""

from pathlib import Path

from sqlalchemy.orm import Session

from cyclescout.app.errors import blaming
from cyclescout.app.service.checks import check_exploration, simulated_target
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.references import resolve_target, resolve_workload
from cyclescout.app.service.requests import (
    UNNAMED_BATCH,
    BatchRequest,
    CalibrationRequest,
    ExplorationRequest,
    SimulationRequest,
    StudyRequest,
)
from cyclescout.app.storage.batches import PackedBatch, pack_batch
from cyclescout.app.storage.explorations import load_stage, load_summary
from cyclescout.app.storage.names import batch_name
from cyclescout.app.storage.specs import CalibrationSpec, ExplorationSpec, SimulationSpec, StudySpec, load_spec
from cyclescout.explorer.spaces import space_named
from cyclescout.explorer.study.options import compared_targets, focus_of
from cyclescout.explorer.sweeps import SweepPlan


def plan_exploration(session: Session, *, request: ExplorationRequest) -> ExplorationSpec:
    with blaming("workload"):
        workload = resolve_workload(request.workload)
    with blaming("target"):
        target = resolve_target(session, given=request.target)
    spec = ExplorationSpec(workload=workload, target=target, options=request.options)
    check_exploration(spec)
    return spec


def plan_calibration(session: Session, *, request: CalibrationRequest) -> CalibrationSpec:
    with blaming("target"):
        target = resolve_target(session, given=request.target)
    with blaming("space"):
        space = space_named(request.space)
    with blaming("bits" if request.parameter_set is None else "parameter_set"):
        space.chosen_set(request.parameter_set, request.bits)
    return CalibrationSpec(target=target, space=space.name, bits=request.bits, parameter_set=request.parameter_set)


def plan_simulation(session: Session, *, exploration_id: str, request: SimulationRequest) -> SimulationSpec:
    """Of one row, with the exploration's own keys, data and target."""
    summary = load_summary(session, exploration_id=exploration_id)
    with blaming("stage"):
        summary.result.stage_named(request.stage)
    stage = load_stage(session, summary=summary, name=request.stage)
    with blaming("config"):
        row = stage.row_named(request.config)
    explored = load_spec(session, job_id=exploration_id)
    assert isinstance(explored, ExplorationSpec)
    simulated_target(explored.target)
    return SimulationSpec(exploration_id=exploration_id, exploration=explored, stage=stage.name, config=row.config)


def plan_study(session: Session, *, request: StudyRequest) -> StudySpec:
    with blaming("baseline"):
        baseline = simulated_target(resolve_target(session, given=request.baseline))
    with blaming("targets"):
        named = [simulated_target(resolve_target(session, given=given)) for given in request.targets]
        targets = compared_targets(baseline, named)
    with blaming("about"):
        focus_of(baseline, targets, request.about)
    return StudySpec(baseline=baseline, targets=targets, options=request.options)


def plan_batch(session: Session, *, request: BatchRequest, folder: Path | None = None) -> PackedBatch:
    members = expand(session, request=request, folder=folder)
    sweep = SweepPlan.of(request.sweeps, request.area_unit or "") if request.sweeps else None
    name = request.name
    if name == UNNAMED_BATCH:
        name = batch_name([member.point for member in members], request.options, request.settings)
    return pack_batch(name, members, sweep)

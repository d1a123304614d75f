"""Checks a request and queues its jobs. Whatever returns from here and is committed will be run."""

from pathlib import Path

from sqlalchemy.orm import Session

from cyclescout.app.errors import QueueFullError, blaming
from cyclescout.app.service.checks import check_bits, check_exploration, simulated_target
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.references import list_workloads, resolve_target, resolve_workload
from cyclescout.app.service.requests import (
    BatchRequest,
    CalibrationRequest,
    ExplorationRequest,
    SimulationRequest,
    StudyRequest,
)
from cyclescout.app.settings import Settings
from cyclescout.app.storage.batches import BatchListing, add_batch, load_batch_progress
from cyclescout.app.storage.explorations import load_stage, load_summary
from cyclescout.app.storage.jobs import Job, add_job, count_queued, load_spec
from cyclescout.app.storage.specs import CalibrationSpec, ExplorationSpec, SimulationSpec, StudySpec
from cyclescout.explorer.spaces import space_named
from cyclescout.explorer.study.options import compared_targets
from cyclescout.explorer.sweeps import SweepPlan


def plan_exploration(session: Session, *, request: ExplorationRequest) -> ExplorationSpec:
    """All the checks of a submission, with nothing written."""
    with blaming("workload"):
        workload = resolve_workload(request.workload)
    with blaming("target"):
        target = resolve_target(session, given=request.target)
    spec = ExplorationSpec(workload=workload, target=target, options=request.options)
    check_exploration(spec)
    return spec


def submit_exploration(session: Session, *, settings: Settings, request: ExplorationRequest) -> Job:
    spec = plan_exploration(session, request=request)
    _check_room(session, settings, 1)
    return add_job(session, spec=spec)


def submit_calibration(session: Session, *, settings: Settings, request: CalibrationRequest) -> Job:
    with blaming("target"):
        target = resolve_target(session, given=request.target)
    with blaming("space"):
        space = space_named(request.space)
    check_bits((stage for each in list_workloads() for stage in each.stages if stage.space == space.name), request.bits)
    _check_room(session, settings, 1)
    return add_job(session, spec=CalibrationSpec(target=target, space=space.name, bits=request.bits))


def submit_simulation(session: Session, *, settings: Settings, exploration_id: str, request: SimulationRequest) -> Job:
    """Simulate one row, with the exploration's own keys, data and target. Its cycles then appear in the ranking."""
    summary = load_summary(session, exploration_id=exploration_id)
    with blaming("stage"):
        summary.result.stage_named(request.stage)
    stage = load_stage(session, summary=summary, name=request.stage)
    with blaming("config"):
        row = stage.row_named(request.config)
    explored = load_spec(session, job_id=exploration_id)
    assert isinstance(explored, ExplorationSpec)
    simulated_target(explored.target)
    _check_room(session, settings, 1)
    spec = SimulationSpec(exploration_id=exploration_id, exploration=explored, stage=stage.name, config=row.config)
    return add_job(session, spec=spec)


def submit_study(session: Session, *, settings: Settings, request: StudyRequest) -> Job:
    with blaming("baseline"):
        baseline = simulated_target(resolve_target(session, given=request.baseline))
    with blaming("targets"):
        named = [simulated_target(resolve_target(session, given=each)) for each in request.targets]
        targets = compared_targets(baseline, named)
    _check_room(session, settings, 1)
    return add_job(session, spec=StudySpec(baseline=baseline, targets=targets, options=request.options))


def submit_batch(
    session: Session, *, settings: Settings, request: BatchRequest, folder: Path | None = None
) -> BatchListing:
    """With `folder`, which is for the command line alone, workloads and targets may be files there."""
    members = expand(session, request=request, folder=folder)
    _check_room(session, settings, len(members))
    sweep = SweepPlan.of(request.sweeps, request.area_unit or "") if request.sweeps else None
    return load_batch_progress(session, batch_id=add_batch(session, name=request.name, members=members, sweep=sweep))


def _check_room(session: Session, settings: Settings, wanted: int) -> None:
    queued = count_queued(session)
    if queued + wanted > settings.max_queued_jobs:
        raise QueueFullError(
            f"{queued:,} jobs are waiting, and {wanted:,} more would pass the limit of {settings.max_queued_jobs:,}. "
            "Try again later, or cancel some."
        )

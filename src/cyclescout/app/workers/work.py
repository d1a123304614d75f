"""What each kind of job computes, and how its result is stored."""

from collections.abc import Callable
from functools import partial

from sqlalchemy.orm import Session

from cyclescout.app.service.checks import simulated_target
from cyclescout.app.storage.cache import DatabaseCache
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import save_result
from cyclescout.app.storage.jobs import job_row
from cyclescout.app.storage.simulations import save_simulation
from cyclescout.app.storage.specs import CalibrationSpec, ExplorationSpec, SimulationSpec, Spec, StudySpec
from cyclescout.app.storage.studies import save_study_result
from cyclescout.common.progress import Progress
from cyclescout.explorer import Board, Exploration, SimulatedRow, explore, simulate
from cyclescout.explorer.boards.calibration import BoardCalibrations
from cyclescout.explorer.calibration import calibrate_space
from cyclescout.explorer.exploration import build
from cyclescout.explorer.spaces import space_named
from cyclescout.explorer.study import run_study
from cyclescout.macromodels.model import Calibration

Save = Callable[[Session], None]
"""Writes a result. It can be pickled, to pass from the child process to the worker that holds the lease."""


def perform(job_id: str, spec: Spec, database: Database, progress: Progress) -> Save:
    if isinstance(spec, ExplorationSpec):
        return partial(save_result, job_id=job_id, result=run_exploration(spec, database, progress))
    if isinstance(spec, SimulationSpec):
        return partial(save_simulation, job_id=job_id, spec=spec, result=_run_simulation(spec, progress))
    if isinstance(spec, StudySpec):
        result = run_study(spec.targets, spec.baseline, spec.options, progress=progress)
        return partial(save_study_result, job_id=job_id, result=result)
    return partial(_name_calibration, job_id=job_id, calibration_id=run_calibration(spec, database, progress).id)


def run_exploration(spec: ExplorationSpec, database: Database, progress: Progress) -> Exploration:
    """Its calibrations are stored on the way."""
    keep = partial(_keep_calibration, database, spec.target.name)
    cache = DatabaseCache(database)
    return explore(spec.workload, spec.target, spec.options, cache=cache, progress=progress, on_calibration=keep)


def run_calibration(spec: CalibrationSpec, database: Database, progress: Progress) -> Calibration:
    space, cache = space_named(spec.space), DatabaseCache(database)
    if isinstance(spec.target, Board):
        calibration = BoardCalibrations(spec.target, cache, progress).nearest(space, spec.bits)
    else:
        simulator = build(spec.target, progress, [space.part])
        calibration = calibrate_space(space, simulator, spec.bits, cache=cache, progress=progress)
    _keep_calibration(database, spec.target.name, calibration)
    return calibration


def _run_simulation(spec: SimulationSpec, progress: Progress) -> SimulatedRow:
    progress("simulate", 0, 1)
    explored = spec.exploration
    target = simulated_target(explored.target)
    return simulate(explored.workload, target, spec.stage, spec.config, explored.options, test_constant_time=True)


def _keep_calibration(database: Database, target: str, calibration: Calibration) -> None:
    with database.transaction(writing=True) as session:
        save_calibration(session, calibration=calibration, target=target)


def _name_calibration(session: Session, *, job_id: str, calibration_id: str) -> None:
    job_row(session, job_id).calibration_id = calibration_id

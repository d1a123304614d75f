"""What each kind of job computes, and how its result is stored."""

from collections.abc import Callable
from functools import partial

from sqlalchemy.orm import Session

from cyclescout.app.reports import firmware
from cyclescout.app.service.checks import simulated_target
from cyclescout.app.service.kinds import KINDS, JobContext
from cyclescout.app.storage.cache import DatabaseCache
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.app.storage.exports import ExportedFile, save_export, save_refusal
from cyclescout.app.storage.jobs import job_row
from cyclescout.app.storage.simulations import save_simulation
from cyclescout.app.storage.specs import CalibrationSpec, ExportSpec, MeasurementSpec, SimulationSpec, Spec
from cyclescout.app.storage.uploads import load_upload
from cyclescout.common.errors import InputError
from cyclescout.common.progress import Progress
from cyclescout.explorer import SimulatedRow, simulate
from cyclescout.explorer.pipeline.leaders import OnLeaders
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.explorer.spaces import space_named
from cyclescout.macromodels.model import Calibration

Save = Callable[[Session], None]
"""Writes a result. It can be pickled, to pass from the child process to the worker that holds the lease."""


def perform(
    job_id: str, spec: Spec, database: Database, progress: Progress, on_leaders: OnLeaders | None = None
) -> Save:
    if isinstance(spec, SimulationSpec):
        return partial(save_simulation, job_id=job_id, spec=spec, result=_run_simulation(spec, progress))
    if isinstance(spec, ExportSpec):
        return _run_export(job_id, spec, database)
    keep = partial(_keep_calibration, database, spec.subject.target)
    if isinstance(spec, CalibrationSpec):
        keep(calibration := compute_calibration(spec, database, progress))
        return partial(_name_calibration, job_id=job_id, calibration_id=calibration.id)
    if isinstance(spec, MeasurementSpec):
        with database.transaction() as session:
            spec = spec.model_copy(update={"elf": load_upload(session, job_id=job_id)})
    kind = KINDS[spec.kind]
    result = kind.compute(spec, JobContext(DatabaseCache(database), progress, keep, on_leaders))
    return partial(kind.stored.save, job_id=job_id, result=result)


def compute_calibration(spec: CalibrationSpec, database: Database, progress: Progress) -> Calibration:
    space, cache = space_named(spec.space), DatabaseCache(database)
    return platform_of(spec.target).calibration(space, spec.wanted_set, cache, progress)


def _run_simulation(spec: SimulationSpec, progress: Progress) -> SimulatedRow:
    progress("simulate", 0, 1)
    explored = spec.exploration
    target = simulated_target(explored.target)
    return simulate(explored.workload, target, spec.stage, spec.config, explored.options, test_constant_time=True)


def _run_export(job_id: str, spec: ExportSpec, database: Database) -> Save:
    try:
        with database.transaction() as session:
            stored = load_exploration(session, exploration_id=spec.exploration_id)
        bundle = firmware.bundle_of(stored, spec.choice, "allow_undeployable=true", "allow_over_limits=true")
        report = firmware.as_report(stored, bundle)
    except InputError as error:
        return partial(save_refusal, job_id=job_id, reason=str(error))
    return partial(save_export, job_id=job_id, file=ExportedFile(report.file_name, report.content))


def _keep_calibration(database: Database, target: str, calibration: Calibration) -> None:
    with database.transaction(writing=True) as session:
        save_calibration(session, calibration=calibration, target=target)


def _name_calibration(session: Session, *, job_id: str, calibration_id: str) -> None:
    job_row(session, job_id).calibration_id = calibration_id

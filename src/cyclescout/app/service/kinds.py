"""The kinds of job that stand by themselves. Workers, commands, routes and pages treat them alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic

from cyclescout.app.storage.cache import DatabaseCache
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.results import Result, Stored
from cyclescout.app.storage.specs import ExplorationSpec, MeasurementSpec, StudySpec
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.app.storage.tables import ListedKind
from cyclescout.common.progress import Progress
from cyclescout.explorer import Exploration, Measurement, explore
from cyclescout.explorer.pipeline.leaders import OnLeaders
from cyclescout.explorer.single_runs.measurement import measure_program
from cyclescout.explorer.study.results import Study
from cyclescout.explorer.study.running import run_study
from cyclescout.macromodels.model import Calibration


@dataclass(frozen=True)
class JobContext:
    """What a worker or a command lends to the job that it computes."""

    cache: DatabaseCache
    progress: Progress
    on_calibration: Callable[[Calibration], None] = lambda calibration: None
    """A result can be stored only after the calibrations that it used."""
    on_leaders: OnLeaders | None = None


@dataclass(frozen=True)
class JobKind(Generic[Result]):
    plural: str
    """Its place in addresses."""
    stored: type[Stored[Result]]
    compute: Callable[[Any, JobContext], Result]
    """From the spec of its kind."""

    @property
    def name(self) -> ListedKind:
        return self.stored.KIND


def _explore(spec: ExplorationSpec, context: JobContext) -> Exploration:
    return explore(spec.workload, spec.target, spec.options, **vars(context))


def _study(spec: StudySpec, context: JobContext) -> Study:
    return run_study(spec.targets, spec.baseline, spec.options, progress=context.progress)


def _measure(spec: MeasurementSpec, context: JobContext) -> Measurement:
    context.progress("simulate", 0, 1)
    return measure_program(spec.elf, spec.file_name, spec.target, spec.call)


EXPLORATION = JobKind("explorations", StoredExploration, _explore)
STUDY = JobKind("studies", StoredStudy, _study)
MEASUREMENT = JobKind("measurements", StoredMeasurement, _measure)
KINDS: dict[str, JobKind[Any]] = {EXPLORATION.name: EXPLORATION, STUDY.name: STUDY, MEASUREMENT.name: MEASUREMENT}

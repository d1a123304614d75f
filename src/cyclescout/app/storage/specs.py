"""What a job must do. A spec holds its workload and target whole, so a later change to either leaves the job alone."""

from abc import abstractmethod
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from cyclescout.app.storage.jobs import PackedSpec, Subject, job_row
from cyclescout.app.storage.names import differences, name_of
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.tables import Kind
from cyclescout.explorer import Options, Target, Workload
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.single_runs.measured import TimedCall
from cyclescout.explorer.spaces import space_named
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.study.options import StudyOptions, focus_of


class _BaseSpec(BaseModel, frozen=True):
    kind: Kind

    @property
    @abstractmethod
    def subject(self) -> Subject: ...

    def packed(self) -> PackedSpec:
        # `SPEC.pack` would first build the schemas of all kinds.
        return PackedSpec(self.kind, self.subject, SPEC.pack_json(self.model_dump_json().encode()))


class ExplorationSpec(_BaseSpec, frozen=True):
    kind: Literal["exploration"] = "exploration"
    workload: Workload
    target: AnyTarget
    options: Options

    @property
    def subject(self) -> Subject:
        name = name_of(self.workload.name, self.target.name, differences(self.options))
        return Subject(name, self.target.name, self.workload.name, self.options.seed, self.options.bits)


class SimulationSpec(_BaseSpec, frozen=True):
    """One row of a stored exploration."""

    kind: Literal["simulation"] = "simulation"
    exploration_id: str
    exploration: ExplorationSpec
    stage: str
    config: str

    @property
    def subject(self) -> Subject:
        return replace(self.exploration.subject, parent_id=self.exploration_id)


class CalibrationSpec(_BaseSpec, frozen=True):
    kind: Literal["calibration"] = "calibration"
    target: AnyTarget
    space: str
    bits: int | None
    parameter_set: str | None = None

    @property
    def wanted_set(self) -> ParameterSet | None:
        """Raises InputError for one that the space lacks."""
        is_stated = self.parameter_set is not None or self.bits is not None
        return space_named(self.space).chosen_set(self.parameter_set, self.bits) if is_stated else None

    @property
    def subject(self) -> Subject:
        wanted = f"{self.bits} bits" if self.bits else self.parameter_set
        name = name_of(self.space, self.target.name, [wanted] if wanted else [])
        return Subject(name, self.target.name, bits=self.bits)


class StudySpec(_BaseSpec, frozen=True):
    kind: Literal["study"] = "study"
    baseline: Target
    targets: tuple[Target, ...]
    options: StudyOptions

    @property
    def subject(self) -> Subject:
        """Its kernels stand for a workload, and the machine that its answer is about for a target."""
        options, focus = self.options, focus_of(self.baseline, self.targets, self.options.about).name
        name = name_of("study", focus, [*differences(options, ["kernels", "about"]), *options.kernels])
        return Subject(name, focus, ", ".join(options.kernels), options.seed, options.bits)


class MeasurementSpec(_BaseSpec, frozen=True):
    kind: Literal["measurement"] = "measurement"
    target: Target
    call: TimedCall
    file_name: str
    elf: bytes = Field(default=b"", exclude=True, repr=False)
    """It is not stored with the rest: see `uploads`."""

    @property
    def subject(self) -> Subject:
        """Its function stands for a workload."""
        function = self.call.function
        return Subject(name_of(function, self.target.name, [self.file_name]), self.target.name, function)


class ExportChoice(BaseModel, frozen=True):
    stages: tuple[str, ...] = ()
    configs: tuple[str, ...] = ()
    allow_undeployable: bool = False
    allow_over_limits: bool = False


class ExportSpec(_BaseSpec, frozen=True):
    """The C of a stored exploration."""

    kind: Literal["export"] = "export"
    exploration_id: str
    target_name: str
    choice: ExportChoice

    @property
    def subject(self) -> Subject:
        return Subject(name_of("export", self.target_name), self.target_name, parent_id=self.exploration_id)


Spec = ExplorationSpec | SimulationSpec | CalibrationSpec | StudySpec | MeasurementSpec | ExportSpec
SPEC: Packer[Spec] = Packer(Annotated[Spec, Field(discriminator="kind")])


def load_spec(session: Session, *, job_id: str, kind: Kind | None = None) -> Spec:
    return SPEC.unpack(job_row(session, job_id, kind).spec)

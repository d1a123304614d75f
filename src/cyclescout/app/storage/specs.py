"""What a job must do. A spec holds its workload and target whole, so a later change to either leaves the job alone."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cyclescout.app.storage.packing import Packer
from cyclescout.explorer import Options, Target, Workload
from cyclescout.explorer.boards import Board
from cyclescout.explorer.host import Host
from cyclescout.explorer.study import StudyOptions

AnyTarget = Target | Board | Host


class ExplorationSpec(BaseModel, frozen=True):
    kind: Literal["exploration"] = "exploration"
    workload: Workload
    target: AnyTarget
    options: Options


class SimulationSpec(BaseModel, frozen=True):
    """One row of a stored exploration."""

    kind: Literal["simulation"] = "simulation"
    exploration_id: str
    exploration: ExplorationSpec
    stage: str
    config: str


class CalibrationSpec(BaseModel, frozen=True):
    kind: Literal["calibration"] = "calibration"
    target: AnyTarget
    space: str
    bits: int | None


class StudySpec(BaseModel, frozen=True):
    kind: Literal["study"] = "study"
    baseline: Target
    targets: tuple[Target, ...]
    options: StudyOptions


Spec = ExplorationSpec | SimulationSpec | CalibrationSpec | StudySpec
SPEC: Packer[Spec] = Packer(Annotated[Spec, Field(discriminator="kind")])

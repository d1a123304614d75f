"""What a user may ask for. These are also the schemas of the API's bodies and of a batch file."""

from typing import Annotated, Any

from pydantic import Field

from cyclescout.app.limits import MAX_BATCH_MEMBERS, MAX_KEY_BITS
from cyclescout.common.documents import Document, Name
from cyclescout.common.quantities import BITS, COUNT
from cyclescout.explorer.options import MAX_SEED, Options
from cyclescout.explorer.spaces.space import SettingValue
from cyclescout.explorer.study.options import MAX_TARGETS, PAPER_BASELINE, PAPER_TARGETS, StudyOptions
from cyclescout.explorer.sweeps import Sweep

Reference = Annotated[
    Annotated[str, Field(min_length=1)] | dict[str, Any],
    Field(description="A name, or the content of a file: TOML text, or the same table as JSON."),
]
Bits = Annotated[int, Field(strict=True, ge=1, le=MAX_KEY_BITS), BITS]
OwnName = Annotated[Name | None, Field(description="What lists call it. By default it is named after what it is of.")]
UNNAMED_BATCH = "batch"
_MAX_VALUES = 100
DEFAULT_SPACE = "rsa-blocks"


class _WithOptions(Options):
    @property
    def options(self) -> Options:
        return Options.model_construct(**{name: getattr(self, name) for name in Options.model_fields})


class ExplorationRequest(_WithOptions):
    workload: Reference
    target: Reference
    name: OwnName = None


class ChoiceRequest(_WithOptions):
    """One exploration for each scheme that a setting offers."""

    choice: Annotated[Name, Field(description="The setting, such as `signature` or `group`.")]
    target: Reference
    workload: Annotated[Reference | None, Field(description="By default, the first that the choice lists.")] = None
    schemes: Annotated[
        list[Name], Field(default_factory=list, max_length=_MAX_VALUES, description="Its values; by default all.")
    ]
    name: OwnName = None


class CalibrationRequest(Document):
    target: Reference
    space: Annotated[Name, Field(description="The space whose routines to fit.")] = DEFAULT_SPACE
    bits: Annotated[Bits | None, Field(description="The key size to reach, in place of the space's own.")] = None
    parameter_set: Annotated[Name | None, Field(description="Such as `rsa-3072`, in place of `bits`.")] = None


class SimulationRequest(Document):
    stage: Name
    config: Annotated[str, Field(min_length=1, max_length=200, description="As the ranking gives it.")]


class StudyRequest(StudyOptions):
    name: OwnName = None
    baseline: Reference = PAPER_BASELINE
    targets: Annotated[
        list[Reference], Field(max_length=MAX_TARGETS + 1, description="To compare with the baseline; may be empty.")
    ] = list(PAPER_TARGETS)  # noqa: RUF012 - pydantic copies it

    @property
    def options(self) -> StudyOptions:
        return StudyOptions.model_construct(**{name: getattr(self, name) for name in StudyOptions.model_fields})


class BatchRequest(Document):
    """One exploration for each combination of workload, target, key size, seed, setting and step of each sweep."""

    name: Annotated[
        Name, Field(description="Left at its default, the batch is named after its workloads, targets and what varies.")
    ] = UNNAMED_BATCH
    workloads: Annotated[list[Reference], Field(min_length=1, max_length=_MAX_VALUES)]
    targets: Annotated[list[Reference], Field(min_length=1, max_length=_MAX_VALUES)]
    bits: Annotated[
        list[Bits], Field(default_factory=list, max_length=_MAX_VALUES, description="By default, that of `options`.")
    ]
    seeds: Annotated[
        list[Annotated[int, Field(strict=True, ge=0, le=MAX_SEED), COUNT]],
        Field(default_factory=list, max_length=MAX_BATCH_MEMBERS, description="By default, that of `options`."),
    ]
    settings: Annotated[
        dict[Name, Annotated[list[SettingValue], Field(min_length=1, max_length=_MAX_VALUES)]],
        Field(default_factory=dict, max_length=8, description="For some settings, the values to go through."),
    ]
    sweeps: Annotated[
        list[Sweep], Field(default_factory=list, max_length=8, description="Each varies fields of every target.")
    ]
    area_unit: Annotated[Name | None, Field(description="Of the sweeps' areas, such as kGE.")] = None
    options: Annotated[Options, Field(default_factory=Options, description="For every member.")]

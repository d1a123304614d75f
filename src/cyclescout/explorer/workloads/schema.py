"""What a workload's TOML file may say."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.spaces import SPACES, space_named
from cyclescout.explorer.spaces.space import Axis, AxisChoices, Stage, conventional_configuration

MAX_STAGES = 32


def _in_its_space(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    if not isinstance(table.get("space"), str):
        raise ValueError(f"space: expected one of {', '.join(SPACES)}")
    try:
        space = space_named(table["space"])
        stage = space.stage_type.model_validate(table)
    except InputError as error:
        raise ValueError(f"space: {error}") from None
    try:
        conventional_configuration(space, stage)
    except InputError as error:
        raise ValueError(f"conventional: {error}") from None
    return stage


class Workload(Document):
    name: Name
    description: Prose = ""
    axes: AxisChoices = Field(default_factory=dict)
    stages: Annotated[
        list[Annotated[SerializeAsAny[Stage], BeforeValidator(_in_its_space)]],
        Field(min_length=1, max_length=MAX_STAGES),
    ]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [stage.name for stage in self.stages]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"stages: expected different names, but {repeated!r} stands twice")
        try:
            self.check_axes(self.axes)
        except InputError as error:
            raise ValueError(f"axes: {error}") from None
        return self

    @property
    def declared_axes(self) -> dict[str, Axis]:
        """Those of all its stages' spaces."""
        return {axis.name: axis for stage in self.stages for axis in SPACES[stage.space].axes}

    def check_axes(self, chosen: AxisChoices) -> None:
        declared = self.declared_axes
        for name, values in chosen.items():
            if name not in declared:
                raise unknown_name("axis", name, declared)
            for value in values:
                declared[name].value_named(value)

    def stage_named(self, name: str) -> Stage:
        stages = {stage.name: stage for stage in self.stages}
        if name not in stages:
            raise unknown_name("stage", name, stages)
        return stages[name]

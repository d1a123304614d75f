"""What a workload's TOML file may say."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.spaces import SPACES, space_named
from cyclescout.explorer.spaces.listing import conventional_configuration
from cyclescout.explorer.spaces.space import Axis, AxisChoices, SettingValue, Stage
from cyclescout.explorer.workloads.settings import Setting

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
    not_counted: Prose = ""
    """Shown with every result."""
    settings: Annotated[dict[Name, Setting], Field(max_length=64)] = Field(default_factory=dict)
    axes: AxisChoices = Field(default_factory=dict)
    stages: Annotated[
        list[Annotated[SerializeAsAny[Stage], BeforeValidator(_in_its_space)]],
        Field(min_length=1, max_length=MAX_STAGES),
    ]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [stage.name for stage in self.stages if not stage.when and not stage.unless]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"stages: expected different names, but {repeated!r} stands twice")
        try:
            self.check_axes(self.axes)
        except InputError as error:
            raise ValueError(f"axes: {error}") from None
        for number, stage in enumerate(self.stages, 1):
            try:
                self._check_placement(stage)
            except InputError as error:
                raise ValueError(f"stages[{number}]: {error}") from None
        return self

    def _check_placement(self, stage: Stage) -> None:
        wanted = ((name, value) for name, values in stage.wanted_values.items() for value in values)
        for name, value in (*wanted, *stage.unless.items()):
            if (known := self._setting(name).value_of(name, value)) != value:
                raise InputError(f"expected {name} = {json.dumps(known)}")
        for field, name in stage.takes.items():
            self._setting(name)
            if field not in (own := [each for each in type(stage).model_fields if each not in Stage.model_fields]):
                raise unknown_name("key in takes", field, own)
        if stage.repeat and type(self._setting(stage.repeat).default) is not int:
            raise InputError(f"repeat: expected a setting that is a number, which {stage.repeat} is not")

    def _setting(self, name: str) -> Setting:
        if not self.settings:
            raise InputError(f"{self.name} has no settings, so {name[:80]!r} cannot be set.")
        if name not in self.settings:
            raise unknown_name("setting", name, self.settings)
        return self.settings[name]

    def setting_values(self, given: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
        defaults = {name: setting.default for name, setting in self.settings.items()}
        return defaults | {name: self._setting(name).value_of(name, value) for name, value in given.items()}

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

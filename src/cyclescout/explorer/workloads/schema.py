"""What a workload's TOML file may say."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.spaces import SPACES, space_named
from cyclescout.explorer.spaces.listing import conventional_configuration
from cyclescout.explorer.spaces.space import Axis, AxisChoices, SettingValue, Stage
from cyclescout.explorer.workloads.cases import MAX_CASES, grouped_cases, with_cases_written_out
from cyclescout.explorer.workloads.protocols import protocol_named
from cyclescout.explorer.workloads.scopes import split_scope, stated_in
from cyclescout.explorer.workloads.settings import Setting

MAX_STAGES = 32
SIZE_OPTION = "bits"
_KEY_SIZE = Setting(default=1, minimum=1, maximum=1 << 16)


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
    rivals: (
        Annotated[dict[Name, Annotated[list[Name], Field(max_length=MAX_STAGES)]], Field(max_length=MAX_STAGES)] | None
    ) = None
    """By the job that they do, stages of which a user takes one. Each is then ranked apart."""
    shared: Annotated[list[Name], Field(min_length=1, max_length=8)] | None = None
    """Axes on which all stages take one value, and settings whose value `best` tries all their others."""
    protocol: Name | None = None
    """What fills in the stages' lengths, and counts the bytes that are sent and held."""
    stages: Annotated[
        list[Annotated[SerializeAsAny[Stage], BeforeValidator(_in_its_space)]],
        Field(min_length=1, max_length=MAX_STAGES * MAX_CASES),
        BeforeValidator(with_cases_written_out),
    ]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if (count := len(grouped_cases(self.stages))) > MAX_STAGES:
            raise ValueError(f"stages: expected at most {MAX_STAGES}, not {count}")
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
        if self.rivals is not None:
            self._check_rivals([name for names in self.rivals.values() for name in names])
        self._check_shared()
        try:
            if self.protocol:
                protocol_named(self.protocol)
        except InputError as error:
            raise ValueError(f"protocol: {error}") from None
        return self

    def _check_shared(self) -> None:
        for name in self.shared or ():
            offers_best = name in self.settings and "best" in (self.settings[name].choices or ())
            if not offers_best and (name in self.settings or name not in self.declared_axes):
                raise ValueError(f"shared: expected an axis, or a setting with the choice best, which {name!r} is not")
        if self.shared and self.rivals is not None:
            raise ValueError("shared: rivals share nothing")

    def _check_rivals(self, listed: list[str]) -> None:
        for name in set(listed) - {stage.name for stage in self.stages}:
            raise ValueError(f"rivals: {unknown_name('stage', name, (stage.name for stage in self.stages))}")
        for stage in self.stages:
            if listed.count(stage.name) != 1 or stage.repeat or stage.key_from == "chain":
                raise ValueError(f"rivals: expected every stage once and unrepeated, which {stage.name!r} is not")

    def job_of(self, stage: str) -> str | None:
        """What a rival is for."""
        return next((job for job, names in (self.rivals or {}).items() if stage in names), None)

    def _check_placement(self, stage: Stage) -> None:
        wanted = ((name, value) for name, values in stage.wanted_values.items() for value in values)
        for name, value in (*wanted, *stage.unless.items()):
            if (known := self._setting(name).value_of(name, value)) != value:
                raise InputError(f"expected {name} = {json.dumps(known)}")
        for field, name in stage.takes.items():
            self._setting(name)
            if field not in (own := [key for key in type(stage).model_fields if key not in Stage.model_fields]):
                raise unknown_name("key in takes", field, own)
        if stage.chosen_by and stage.chosen_by not in stage.when:
            raise InputError("chosen_by: expected cases beside it")
        if stage.repeat and type(self._setting(stage.repeat).default) is not int:
            raise InputError(f"repeat: expected a setting that is a number, which {stage.repeat} is not")

    def _setting(self, name: str) -> Setting:
        if not self.settings:
            raise InputError(f"{self.name} has no settings, so {name[:80]!r} cannot be set.")
        if name not in self.settings:
            raise unknown_name("setting", name, self.settings)
        return self.settings[name]

    def setting_values(self, given: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
        """Those that hold for the whole workload."""
        defaults = {name: setting.default for name, setting in self.settings.items()}
        unscoped = (name for name in given if not self._is_scoped(name))
        return defaults | {name: self._setting(name).value_of(name, given[name]) for name in unscoped}

    def scoped_values(self, given: Mapping[str, SettingValue]) -> dict[str, SettingValue]:
        """Those meant for one stage or space, by their whole names. Besides a setting, `bits` may be one."""
        values = {}
        for option in filter(self._is_scoped, given):
            scope, name = split_scope(option)
            stated_in(scope, self.stages)
            if name not in self.settings and name in self.declared_axes:
                raise InputError(f"{name} is an axis, not a setting. Give {option[:80]} among the axes, with --axis.")
            is_size = name == SIZE_OPTION and name not in self.settings
            values[option] = (_KEY_SIZE if is_size else self._setting(name)).value_of(name, given[option])
        return values

    def _is_scoped(self, option: str) -> bool:
        return option not in self.settings and bool(split_scope(option)[0])

    @property
    def declared_axes(self) -> dict[str, Axis]:
        """Those of all its stages' spaces."""
        return _axes_of(self.stages)

    def check_axes(self, chosen: AxisChoices) -> None:
        """Each value must be one that some space in its scope has."""
        for option, values in chosen.items():
            scope, name = split_scope(option)
            axes = _axes_of(stated_in(scope, self.stages))
            if name not in axes:
                raise unknown_name("axis", name, axes)
            for value in values:
                axes[name].value_named(value)


def _axes_of(stages: Iterable[Stage]) -> dict[str, Axis]:
    """Where spaces have axes of one name, the first stands for them, with the values of all."""
    axes: dict[str, Axis] = {}
    for space in dict.fromkeys(stage.space for stage in stages):
        for axis in SPACES[space].axes:
            first = axes.get(axis.name, axis)
            known = {choice.value for choice in first.choices}
            added = (choice for choice in axis.choices if choice.value not in known)
            axes[axis.name] = replace(first, choices=(*first.choices, *added))
    return axes

"""The fields that depend on the chosen workloads and targets: axes and settings."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import ValidationError

from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, SETTING_PREFIX
from cyclescout.app.service.axes import lacking_values
from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import Axis, Choice, Value
from cyclescout.explorer.workloads.settings import Setting, as_typed
from cyclescout.explorer.workloads.stages import resolve_stages

Capabilities = frozenset[str]
_CHOOSING_SPACES = ("settings", "key", "chain")


@dataclass(frozen=True, slots=True)
class AxisChoice:
    axis: Axis
    usual: frozenset[str]
    ticked: frozenset[str]
    lacking: frozenset[str] = frozenset()
    """The values that no chosen target can run. They keep their ticks, for when another target is chosen."""

    @property
    def field(self) -> str:
        return AXIS_PREFIX + self.axis.name

    @property
    def stamp(self) -> str:
        return digest(repr(self.axis), *sorted(self.usual))[:8]

    @property
    def is_narrowed(self) -> bool:
        return self.ticked - self.lacking != self.usual - self.lacking

    def among(self, values: Collection[str]) -> list[Choice]:
        """In the axis's order."""
        return [choice for choice in self.axis.choices if str(choice.value) in values]

    def filled_from(self, fields: Fields) -> Self:
        if not _is_stated(self.field, self.stamp, fields):
            return self
        ticked = [*fields.getlist(self.field), *fields.getlist(f"lacking.{self.field}")]
        return replace(self, ticked=frozenset(value.strip().lower() for value in ticked))


def axis_choices(workloads: Sequence[Workload], ticked: dict[str, list[Value]] | None) -> list[AxisChoice]:
    """Of the axes that all the workloads have. Without `ticked`, the usual values are."""
    choices = []
    for name, axis in workloads[0].declared_axes.items() if workloads else ():
        if all(workload.declared_axes.get(name) == axis for workload in workloads):
            stated = [axis.value_named(value) for value in workloads[0].axes.get(name, ())]
            usual = frozenset(map(str, stated or [choice.value for choice in axis.choices if choice.by_default]))
            choices.append(
                AxisChoice(axis, usual, usual if ticked is None else frozenset(map(str, ticked.get(name, ()))))
            )
    return choices


def in_use(choices: list[AxisChoice], workloads: Sequence[Workload], options: dict[str, Any]) -> list[AxisChoice]:
    """Without the axes of the spaces that these settings and keys do not lead to, unless the user narrowed them."""
    try:
        given = Options.model_validate({name: options[name] for name in options.keys() & _CHOOSING_SPACES})
        spaces = {stage.space for workload in workloads for stage in resolve_stages(workload, given)}
    except (InputError, ValidationError):
        return choices
    names = {axis.name for space in spaces for axis in SPACES[space].axes}
    return [choice for choice in choices if choice.axis.name in names or (choice.ticked and choice.is_narrowed)]


def offered_axes(workloads: Sequence[Workload], targets: Collection[Capabilities], fields: Fields) -> list[AxisChoice]:
    """Without targets, every value is on offer."""
    lacking = lacking_values(workloads, targets) if targets else {}
    return [
        replace(choice.filled_from(fields), lacking=frozenset(lacking.get(choice.axis.name, ())))
        for choice in axis_choices(workloads, None)
    ]


@dataclass(frozen=True, slots=True)
class SettingChoice:
    name: str
    setting: Setting
    place: str
    """Its element's id, which a user's own name for a setting may not be fit for."""
    text: str

    @property
    def field(self) -> str:
        return SETTING_PREFIX + self.name

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def usual(self) -> str:
        return as_typed(self.setting.default)

    @property
    def is_changed(self) -> bool:
        return self.text != self.usual

    @property
    def choices(self) -> list[str]:
        """Empty for a number."""
        return ["yes", "no"] if isinstance(self.setting.default, bool) else list(map(str, self.setting.choices or ()))

    @property
    def shown(self) -> str:
        """A choice is shown as its list spells it."""
        with suppress(InputError):
            if self.choices:
                return as_typed(self.setting.value_of(self.name, self.text))
        return self.text

    @property
    def stamp(self) -> str:
        return digest(self.usual, self.setting.values)[:8]

    def filled_from(self, fields: Fields) -> Self:
        text = fields.get(self.field, "").strip() if _is_stated(self.field, self.stamp, fields) else ""
        return replace(self, text=text or self.usual)


def offered_settings(workloads: Sequence[Workload], fields: Fields) -> list[SettingChoice]:
    """Of the settings that all the workloads have."""
    declared = workloads[0].settings.items() if workloads else ()
    return [
        SettingChoice(name, setting, f"setting-{number}", "").filled_from(fields)
        for number, (name, setting) in enumerate(declared, 1)
        if all(name in workload.settings for workload in workloads)
    ]


def _is_stated(field: str, stamp: str, fields: Fields) -> bool:
    """A form stamps what it offered, so a choice carries over to another workload only if it means the same there."""
    return fields[f"stamp.{field}"] == stamp if f"stamp.{field}" in fields else field in fields

"""The fields that depend on the chosen workloads: their axes and their settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from cyclescout.explorer import Workload
from cyclescout.explorer.spaces.space import Axis, Value
from cyclescout.explorer.workloads.settings import Setting, as_typed


@dataclass(frozen=True, slots=True)
class AxisChoice:
    axis: Axis
    usual: frozenset[str]
    ticked: frozenset[str]


def axis_choices(workloads: Sequence[Workload], ticked: dict[str, list[Value]] | None) -> list[AxisChoice]:
    """Of the axes that all the workloads have. Without `ticked`, the usual values are."""
    choices = []
    for name, axis in workloads[0].declared_axes.items() if workloads else ():
        if all(each.declared_axes.get(name) == axis for each in workloads):
            stated = [axis.value_named(value) for value in workloads[0].axes.get(name, ())]
            usual = frozenset(map(str, stated or [choice.value for choice in axis.choices if choice.by_default]))
            choices.append(
                AxisChoice(axis, usual, usual if ticked is None else frozenset(map(str, ticked.get(name, ()))))
            )
    return choices


@dataclass(frozen=True, slots=True)
class SettingChoice:
    name: str
    setting: Setting

    @property
    def usual(self) -> str:
        return as_typed(self.setting.default)

    @property
    def choices(self) -> list[str]:
        """Empty for a number."""
        return ["yes", "no"] if isinstance(self.setting.default, bool) else list(map(str, self.setting.choices or ()))


def setting_choices(workloads: Sequence[Workload]) -> list[SettingChoice]:
    """Of the settings that all the workloads have."""
    declared = workloads[0].settings.items() if workloads else ()
    return [SettingChoice(name, each) for name, each in declared if all(name in one.settings for one in workloads)]

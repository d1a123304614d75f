"""The configurations that a space's declaration amounts to."""

from collections.abc import Mapping, Sequence

from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage, Value


def configurations(space: Space, chosen: Mapping[str, Sequence[Value]]) -> list[Configuration]:
    """Every valid combination of the chosen values, and of the default ones on other axes."""
    found: list[dict[str, Value]] = [{}]
    for axis in space.axes:
        wanted = {axis.value_named(value) for value in chosen.get(axis.name, ())}
        values = [choice.value for choice in axis.choices if (choice.value in wanted if wanted else choice.by_default)]
        # Conflicts are dropped axis by axis, since most of a large space's combinations have one.
        extended = [begun | {axis.name: value} for begun in found for value in values]
        found = [values for values in extended if not space.conflict(values)]
        if not found:
            raise InputError(f"The chosen values do not go together: {space.conflict(extended[-1])}.")
    return [space.configuration(values) for values in found]


def all_configurations(space: Space, fixed: Parameters | None = None) -> list[Configuration]:
    """Those that must be switched on too, among all that have the fixed values."""
    every = {axis.name: [choice.value for choice in axis.choices] for axis in space.axes}
    return configurations(space, every | {name: [value] for name, value in (fixed or {}).items()})


def objection_to(
    configuration: Configuration, space: Space, stage: Stage, capabilities: frozenset[str] | None
) -> str | None:
    """Why it cannot compute the stage on a target with these capabilities, or on any target if they are None."""
    if capabilities is not None and (missing := configuration.needs - capabilities):
        return f"it needs {', '.join(sorted(missing))}, which the target does not offer"
    return space.objection(stage, configuration)


def conventional_configuration(space: Space, stage: Stage) -> Configuration:
    axes = {axis.name: axis for axis in space.axes}
    for name in stage.conventional.keys() - axes.keys():
        raise unknown_name("axis", name, axes)
    stated = {name: axes[name].value_named(value) for name, value in stage.conventional.items()}
    parameters = {**space.conventional, **stage.usual_parameters, **stage.fixed_parameters, **stated}
    if conflict := space.conflict(parameters):
        raise InputError(f"These values do not go together: {conflict}.")
    return space.configuration(parameters)

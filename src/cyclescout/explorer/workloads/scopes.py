"""An option can be meant for one stage or one space: `client-sign.bits`, `modern.crt`."""

import re
from collections.abc import Iterable

from cyclescout.common.errors import unknown_name
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import AxisChoices, Stage


def split_scope(option: str) -> tuple[str, str]:
    """The scope, which is empty for an option meant for all, and the option's own name."""
    scope, _, name = option.rpartition(".")
    return scope, name


def scopes_of(stage: Stage) -> tuple[str, ...]:
    """From the widest: all stages, its space, all copies of a repeated stage, and itself."""
    return "", stage.space, without_number(stage.name), stage.name


def options_reaching(stage: Stage, options: Iterable[str]) -> dict[str, str]:
    """By its own name, the option with the narrowest scope that holds the stage."""
    split = {option: split_scope(option) for option in options}
    return {name: option for wanted in scopes_of(stage) for option, (scope, name) in split.items() if scope == wanted}


def stated_in(scope: str, stages: Iterable[Stage]) -> list[Stage]:
    """Those of a workload's stages, not yet numbered, that the scope holds. Raises InputError if there are none."""
    stages = list(stages)
    held = [
        stage
        for stage in stages
        if scope in scopes_of(stage) or ((stage.repeat or stage.key_from == "chain") and _is_copy(scope, stage))
    ]
    if not held:
        names = (*(stage.name for stage in stages), *(stage.space for stage in stages))
        raise unknown_name("stage or space", scope, dict.fromkeys(names))
    return held


def axes_for(stage: Stage, chosen: AxisChoices) -> AxisChoices:
    """Of the chosen values, those that reach the stage and that its space has."""
    reaching, found = options_reaching(stage, chosen), {}
    for axis in SPACES[stage.space].axes:
        asked = {str(value).strip().lower() for value in chosen.get(reaching.get(axis.name, ""), ())}
        if values := [choice.value for choice in axis.choices if str(choice.value) in asked]:
            found[axis.name] = values
    return found


def _is_copy(name: str, stated: Stage) -> bool:
    return without_number(name) == stated.name


def without_number(name: str) -> str:
    """The name that all copies of a repeated stage share."""
    return re.sub(r"-\d+$", "", name)

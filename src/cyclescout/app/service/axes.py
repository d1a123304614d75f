"""Of the axis values chosen for a whole batch, those that one target can run."""

from collections import defaultdict
from functools import cache

from cyclescout.explorer import Workload
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.space import AxisChoices, Value
from cyclescout.explorer.workloads.scopes import split_scope


def axes_for(workload: Workload, chosen: AxisChoices, capabilities: frozenset[str]) -> AxisChoices:
    """An axis of which the target has no chosen value stays as it is, so that the job says what is lacking."""
    spaces = {stage.space for stage in workload.stages}
    lacking = {pair for space in spaces if chosen for pair in _lacking(space, capabilities)}
    return {
        name: [value for value in values if (split_scope(name)[1], _plain(value)) not in lacking] or values
        for name, values in chosen.items()
    }


def _lacking(space_name: str, capabilities: frozenset[str]) -> list[tuple[str, str]]:
    return [pair for pair, ways in _needs(space_name).items() if not any(needs <= capabilities for needs in ways)]


@cache
def _needs(space_name: str) -> dict[tuple[str, str], set[frozenset[str]]]:
    """For each axis and value, the sets of capabilities of which any one lets a target run it."""
    by_needs: dict[frozenset[str], set[tuple[str, Value]]] = defaultdict(set)
    for configuration in all_configurations(SPACES[space_name]):
        by_needs[configuration.needs].update(configuration.parameters.items())
    found = defaultdict(set)
    for needs, pairs in by_needs.items():
        for name, value in pairs:
            found[name, _plain(value)].add(needs)
    return found


def _plain(value: Value) -> str:
    return str(value).strip().lower()

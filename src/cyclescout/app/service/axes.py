"""Which values of an axis a target can run."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from cyclescout.explorer import Workload
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.space import AxisChoices, Value
from cyclescout.explorer.workloads.scopes import split_scope


def axes_for(workload: Workload, chosen: AxisChoices, capabilities: frozenset[str]) -> AxisChoices:
    """An axis of which the target has no chosen value stays as it is, so that the job says what is lacking."""
    lacking = lacking_values([workload], [capabilities]) if chosen else {}
    return {
        name: [value for value in values if _plain(value) not in lacking.get(split_scope(name)[1], ())] or values
        for name, values in chosen.items()
    }


def lacking_values(workloads: Iterable[Workload], targets: Collection[frozenset[str]]) -> dict[str, set[str]]:
    """By axis, the values that no target can run. Each target is given by its capabilities."""
    lacking: dict[str, set[str]] = {}
    for space in {stage.space for workload in workloads for stage in workload.stages}:
        for (name, value), ways in _needs(space).items():
            if not any(needs <= offered for needs in ways for offered in targets):
                lacking.setdefault(name, set()).add(value)
    return lacking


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

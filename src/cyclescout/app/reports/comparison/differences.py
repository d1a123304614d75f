"""What two results were given that differs. A default counts as the value that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cyclescout.app.reports.option_titles import title_of
from cyclescout.app.reports.repeat import circumstances
from cyclescout.common import units
from cyclescout.explorer import Exploration, Measurement
from cyclescout.explorer.workloads.settings import as_typed

_NO_SETTINGS = ("description", "source", "readings", "provenance")
_TABLES = ("axes", "settings", "today")


@dataclass(frozen=True, slots=True)
class Difference:
    name: str
    a: str
    b: str


def of_explorations(a: Exploration, b: Exploration) -> list[Difference]:
    return _between(_settings(a, b), _settings(b, a))


def of_measurements(a: Measurement, b: Measurement) -> list[Difference]:
    def settings(result: Measurement) -> dict[str, str]:
        chosen: dict[str, Any] = {"Function": result.function, "Chip": result.target}
        # The JSON of release 0.1.0 records no more.
        if (made := result.provenance) and a.provenance and b.provenance:
            chosen |= {"Arguments": list(made.call.arguments), "Set-up": list(made.call.setup)}
            chosen |= {"Cyclescout": made.cyclescout_version, "target": made.target | {"name": None}}
        return dict(_leaves(chosen))

    return _between(settings(a), settings(b))


def _between(first: dict[str, str], second: dict[str, str]) -> list[Difference]:
    return [
        Difference(name, first.get(name) or units.MISSING, second.get(name) or units.MISSING)
        for name in first | second
        if first.get(name) != second.get(name)
    ]


def _settings(result: Exploration, other: Exploration) -> dict[str, str]:
    """What a user chooses comes first, and the target's many fields last."""
    made = result.provenance
    workload = dict(made.workload)
    defaults = {name: setting["default"] for name, setting in workload.pop("settings", {}).items()}
    shared = [name for name in defaults if name in other.provenance.workload.get("settings", {})]
    options = made.options.model_dump(mode="json", exclude={"seed"})
    options["settings"] = {name: made.options.settings.get(name, defaults[name]) for name in shared}
    # A result of release 0.1.0 does not record what each stage used.
    if result.inputs and other.inputs:
        del options["bits"]
    chosen = {"Workload": result.workload, "Chip": result.target, **_keys(result, other)}
    chosen |= {name if name in _TABLES else title_of(name): value for name, value in options.items()}
    # Two workloads of different names differ in nearly all their fields.
    declared = {"workload": workload if result.workload == other.workload else {}, "target": made.target}
    found = dict([*_leaves(chosen), *circumstances(result), *_leaves(declared)])
    return {name: text for name, text in found.items() if name != "target.name"}


def _keys(result: Exploration, other: Exploration) -> dict[str, str]:
    shared = {used.stage for used in other.inputs}
    return {f"Key of {used.stage}": used.parameter_set for used in result.inputs if used.stage in shared}


def _leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Each setting under its dotted path."""
    for key, value in table.items():
        if key in _NO_SETTINGS or value is None:
            continue
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = {str(item.get("name", place)): item for place, item in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        elif isinstance(value, float):
            yield prefix + key, f"{value:.15g}"
        else:
            yield prefix + key, ", ".join(map(str, value)) if isinstance(value, list) else as_typed(value)

"""From a target and sweeps to the targets to explore."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from cyclescout.common.errors import InputError
from cyclescout.explorer.sweeps.schema import Setting, Sweep
from cyclescout.native.targets import Target, with_fields
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES

_NAME_CHARACTERS = 64
_NOT_SWEPT = ("name", "description", "provenance", "extends")


@dataclass(frozen=True)
class Variant:
    steps: dict[str, Setting]
    """By the sweeps' titles."""
    target: Target


def variants(target: Target, sweeps: Sequence[Sweep]) -> list[Variant]:
    """One for each combination of the sweeps' steps; without sweeps, the target itself."""
    if not sweeps:
        return [Variant({}, target)]
    for first, second in combinations(sweeps, 2):
        if first.title == second.title:
            raise InputError(f"Two sweeps are called {first.title!r}. Give each a name of its own.")
        if shared := _fields_of(first) & _fields_of(second):
            raise InputError(f"The sweeps {first.title!r} and {second.title!r} both set {min(shared)}.")
    found = []
    for chosen in product(*(zip(sweep.labels, sweep.settings, strict=True) for sweep in sweeps)):
        steps = {sweep.title: label for sweep, (label, _) in zip(sweeps, chosen, strict=True)}
        fields = {_by_class(name): value for _, settings in chosen for name, value in settings.items()}
        found.append(Variant(steps, _changed(target, steps, fields)))
    return found


def _fields_of(sweep: Sweep) -> set[str]:
    return {_by_class(name) for settings in sweep.settings for name in settings}


def _by_class(field: str) -> str:
    """A target times `mulhu` under the name of its class."""
    return field.replace("timing.mulhu.", "timing.mulh.")


def _changed(target: Target, steps: Mapping[str, Setting], fields: Mapping[str, Any]) -> Target:
    for field in fields:
        if field.partition(".")[0] in _NOT_SWEPT:
            raise InputError(f"{field[:80]} cannot be swept: it changes no cost.")
    step = ", ".join(f"{title} = {label}" for title, label in steps.items())
    try:
        changed = with_fields(target, {**_held_still(target, fields), **fields})
    except InputError as error:
        raise InputError(f"With {step[:200]}: {error}") from None
    names = (f"{target.name} ({detail})" for detail in (step, ", ".join(map(str, steps.values()))))
    name = next(
        (candidate for candidate in names if len(candidate) <= _NAME_CHARACTERS), f"{target.name[:54]} (variant)"
    )
    return with_fields(changed, {"name": name, "description": f"{target.name}, with {step}"[:2000]})


def _held_still(target: Target, fields: Mapping[str, Any]) -> dict[str, int]:
    """A multiplier's latency and interval both follow its cycles unless stated, so the one not swept is stated."""
    held: dict[str, int] = {}
    for name, cost in target.timing.items():
        latency, interval, cycles = (f"timing.{name}.{key}" for key in ("latency", "interval", "cycles"))
        if name in MULTIPLIER_CLASSES and cycles not in fields and (latency in fields or interval in fields):
            held |= {latency: cost.latency or cost.cycles, interval: cost.interval or cost.cycles}
    return held

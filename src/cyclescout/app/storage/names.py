"""What a job or a batch is called if its user gave it no name: what it is of, and how it differs from the defaults."""

from collections.abc import Collection, Iterator, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from cyclescout.common.units import listed

if TYPE_CHECKING:
    from cyclescout.explorer.sweeps import Point

_MAX_CHARACTERS = 120
_MAX_NAMED = 3
_WORDS = {
    "bits": "{} bits",
    "key": "own key",
    "chain": "own chain",
    "max_ram_bytes": "RAM ≤ {:,} bytes",
    "max_code_bytes": "code ≤ {:,} bytes",
    "deadline_ms": "deadline {:g} ms",
    "max_total_ms": "total ≤ {:g} ms",
    "objective": "least {}",
    "include_unsafe": "with unsafe rows",
    "libraries": "beside {}",
    "today": "against today's cost",
}
"""Other options go by their own names."""
_LAST = ("seed", "verify", "exact")
"""These change a result least, so a name that is cut loses them first."""


def name_of(subject: str | None, target: str, details: Sequence[str] = ()) -> str:
    head = f"{subject or 'calibration'} on {target}"
    return shorten(", ".join((head, *details)), max(_MAX_CHARACTERS, len(head) + 2), placeholder=" …")


def batch_name(points: Sequence["Point"], options: BaseModel, settings: Collection[str] = ()) -> str:
    """As in "rsa on ibex and cortex-m4, 2048 and 3072 bits, 5 seeds"."""
    values = {name: list(dict.fromkeys(point[name] for point in points)) for name in points[0]}
    workloads, targets, sizes, seeds = map(values.pop, ("workload", "target", "bits", "seed"))
    details = [f"by {title}" if title in settings else f"sweeping {title}" for title in values]
    if sizes != [None]:
        details.append(f"{_some(sizes, 'key sizes')} bits" if len(sizes) <= _MAX_NAMED else _some(sizes, "key sizes"))
    details += differences(options, ["bits", "seed"])
    if seeds != [1]:
        details.append(f"seed {seeds[0]}" if len(seeds) == 1 else f"{len(seeds):,} seeds")
    return name_of(_some(workloads, "workloads"), _some(targets, "targets"), details)


def _some(values: Sequence[object], plural: str) -> str:
    if len(values) > _MAX_NAMED:
        return f"{len(values):,} {plural}"
    return listed(list(map(str, values)))


def differences(options: BaseModel, ignoring: Sequence[str] = ()) -> list[str]:
    stated = options.model_dump(mode="json", exclude_defaults=True, exclude=set(ignoring))
    return [words for name in sorted(stated, key=_LAST.__contains__) for words in _in_words(name, stated[name])]


def _in_words(name: str, value: Any) -> Iterator[str]:
    if name in _WORDS:
        yield _WORDS[name].format(_as_typed(value) if isinstance(value, list) else value)
    elif isinstance(value, dict):
        yield from (f"{key}={_as_typed(chosen)}" for key, chosen in value.items())
    else:
        yield name.replace("_", " ") + ("" if value is True else f" {_as_typed(value)}")


def _as_typed(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(_as_typed, value))
    return {True: "yes", False: "no"}[value] if isinstance(value, bool) else str(value)

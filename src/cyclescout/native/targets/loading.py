"""Making targets: from a name, a file or a table, each of which may extend another target."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from cyclescout.common.documents import builtin_files, read_toml, validate
from cyclescout.common.errors import InputError, suggestion, unknown_name
from cyclescout.common.files import is_file
from cyclescout.native.targets.parts import find_part, nearest_names
from cyclescout.native.targets.provenance import Provenance, SiliconCheck
from cyclescout.native.targets.schema import AT_LEAST_CYCLES, AT_MOST_CYCLES, Target

_BUILTIN = builtin_files(Path(__file__).parent / "builtin")
_MAX_ANCESTORS = 16
_ENERGY = "energy_pj_per_cycle"

TimingCheck = Literal[
    "rtl", "manual", "published", "illustrative", "declared rtl", "declared manual", "declared published"
]
_DECLARED: dict[str, TimingCheck] = {
    "rtl": "declared rtl",
    "manual": "declared manual",
    "published": "declared published",
    "illustrative": "illustrative",
}


def load_target(name_or_path: str | Path) -> Target:
    if name_or_path == "host":
        raise InputError("host is this computer, which is measured, so it cannot be simulated. `explore` takes it.")
    path = Path(name_or_path)
    is_own_file = name_or_path not in _BUILTIN and is_file(path)
    if isinstance(name_or_path, str) and not is_own_file and (builtin := find_builtin_target(name_or_path)):
        return builtin
    if not (is_own_file or path.suffix or len(path.parts) > 1):
        raise unknown_target(str(name_or_path), _BUILTIN)
    return _checked(_load(path, str(name_or_path), ()), str(name_or_path))


def find_builtin_target(given: str) -> Target | None:
    """By its name or a part number, with any settings behind it: `stm32l4@48MHz`, `RP2040@ram`."""
    name, *settings = given.split("@")
    if (target := _builtin_named(name.strip())) is None or given.lower().endswith(".toml"):
        return None
    if not settings:
        return target
    settings = [setting.replace(" ", "") for setting in settings]
    fields = {"name": "@".join([target.name, *settings])[:64]}
    for setting in settings:
        if setting.lower() in ("flash", "ram"):
            fields["code_in"] = setting.lower()
        elif setting[:1].isdigit():
            fields["clock_hz"] = setting
        else:
            raise InputError(f"{target.name}: after @, expected ram, flash or a clock such as 48MHz.")
    return with_fields(target, fields)


def unknown_target(name: str, known: Iterable[str]) -> InputError:
    names = list(known)
    error = unknown_name("target", name, names)
    if not suggestion(name, names) and (near := nearest_names(name, names)):
        return InputError(str(error).replace(" Valid:", f" The nearest: {', '.join(near)}. Valid:", 1))
    return error


def builtin_target_names() -> list[str]:
    return list(_BUILTIN)


def builtin_targets() -> list[Target]:
    """The in-order cores first."""
    return sorted(map(load_target, builtin_target_names()), key=lambda target: target.out_of_order is not None)


def target_from_table(table: Mapping[str, Any], source: str = "Target", *, folder: Path | None = None) -> Target:
    """It may extend a built-in target, and a file only if `folder` says where to look. `source` names it in errors."""
    return _checked(_resolve(table, source, folder, ()), source)


def timing_check(target: Target) -> TimingCheck:
    """What this very timing was checked against. Of any other than a built-in one, a file can only declare it."""
    if known := next((known for known in _checked_targets() if target.has_timing_of(known)), None):
        return known.provenance.checked
    return _DECLARED[_without_copied_check(target).provenance.checked]


def silicon_check(target: Target) -> SiliconCheck | None:
    """How this very timing did against published times. A file's own word for that does not count."""
    checks = (known.provenance.silicon for known in _checked_targets() if target.has_timing_of(known))
    return next(checks, None)


def assumed_ends(target: Target) -> tuple[Target, Target] | None:
    """The target with every assumed timing at its best, and at its worst."""
    if not (ranges := {field: ends for field, ends in (target.assumed or {}).items() if field != _ENERGY}):
        return None
    best = with_fields(target, {field: ends.best for field, ends in ranges.items()})
    return best, with_fields(target, {field: ends.worst for field, ends in ranges.items()})


def with_fields(target: Target, fields: Mapping[str, Any]) -> Target:
    """The target with some fields changed, named as in `{"timing.mul.latency": 4, "flash.wait_states": 2}`."""
    changes: dict[str, Any] = {}
    for dotted, value in fields.items():
        for key in reversed(dotted.split(".")):
            value = {key: value}
        changes = _merged(changes, value)
    return _derive(target, changes, f"Target {target.name!r}")


@cache
def _builtin(name: str) -> Target:
    return _load(_BUILTIN[name], name, ())


def _builtin_named(name: str) -> Target | None:
    if name.lower() in _BUILTIN:
        return _builtin(name.lower())
    part = find_part(name)
    return with_fields(_builtin(part.chip), part.fields) if part else None


def _checked(target: Target, source: str) -> Target:
    """For one that a user wrote."""
    try:
        assumed_ends(target)
    except InputError as error:
        raise InputError(f"{source}: assumed: an end of a range is not valid. {error}") from None
    return _without_copied_check(target)


def _load(path: Path, source: str, descendants: tuple[Path, ...]) -> Target:
    table = {"name": path.stem[:64], **read_toml(path)}
    chain = (*descendants, path.resolve())
    if chain[-1] in descendants:
        raise InputError(f"These targets extend one another in a cycle: {' -> '.join(file.name for file in chain)}.")
    if len(descendants) > _MAX_ANCESTORS:
        raise InputError(f"{chain[0].name}: a target may have at most {_MAX_ANCESTORS} ancestors through `extends`.")
    return _resolve(table, source, path.parent, chain)


def _resolve(table: Mapping[str, Any], source: str, folder: Path | None, chain: tuple[Path, ...]) -> Target:
    own = dict(table)
    if "readings" in own:
        raise InputError(f"{source} is a board, known only by its readings, so it cannot be simulated or extended.")
    if "extends" not in own:
        for key in own.keys() - Target.model_fields.keys():
            if hint := suggestion(str(key), ["extends"]):
                raise InputError(f"{source}: unknown key {key!r}.{hint}")
        return validate(Target, own, source)
    parent = own.pop("extends")
    if not isinstance(parent, str) or not parent.isprintable():
        raise InputError(f"{source}: extends: expected the name of a target, in quotes.")
    if "name" not in own:
        raise InputError(f"{source}: name: this key is required.")
    return _derive(_parent(parent, source, folder, chain), {"description": "", **own}, source)


def _parent(name: str, source: str, folder: Path | None, chain: tuple[Path, ...]) -> Target:
    if folder and name not in _BUILTIN:
        path = folder / name.replace("\\", "/")
        if path.suffix == ".toml":
            return _load(path, name, chain)
        if is_file(beside := Path(f"{path}.toml")):
            return _load(beside, name, chain)
    if builtin := find_builtin_target(name):
        return builtin
    raise InputError(f"{source}: extends: {unknown_target(name, _BUILTIN)}")


def _derive(parent: Target, changes: Mapping[str, Any], source: str) -> Target:
    inherited = parent.model_dump(exclude_none=True)
    if "provenance" in changes:
        del inherited["provenance"]
    if _states(changes, "accelerator.source"):
        inherited.pop("accelerator", None)
    if isinstance(costs := changes.get("timing"), Mapping):
        for name in costs.keys() & inherited["timing"].keys():
            _make_way(inherited["timing"][name], costs[name])
    if _states(changes, "flash.wait_states"):
        inherited["flash"].pop("by_clock", None)
    elif parent.flash.by_clock or _states(changes, "flash.by_clock"):
        del inherited["flash"]["wait_states"]
    ranges = inherited.pop("assumed", {})
    if still_assumed := {field: ends for field, ends in ranges.items() if not _settles(changes, field)}:
        inherited["assumed"] = still_assumed
    child = validate(Target, _merged(inherited, changes), source)
    if "flash.wait_states" in still_assumed and not _states(changes, "assumed"):
        child = _with_range_scaled(child, parent.flash.wait_states)
    if "provenance" in changes or child.has_timing_of(parent):
        return child
    return _changed_from(parent, child)


def _states(changes: object, dotted: str) -> bool:
    key, _, rest = dotted.partition(".")
    return isinstance(changes, Mapping) and key in changes and (not rest or _states(changes[key], rest))


def _settles(changes: Mapping[str, Any], field: str) -> bool:
    """The fields of a cache, or of a cost, must agree, so whoever states one answers for them all."""
    table = field.rpartition(".")[0]
    return _states(changes, table if table.startswith("timing.") or table.endswith("_cache") else field)


def _with_range_scaled(target: Target, earlier_wait_states: int) -> Target:
    """Where assumed wait states followed the clock, so does their range."""
    if not target.assumed or target.flash.wait_states == earlier_wait_states:
        return target
    ends, scale = target.assumed["flash.wait_states"], (target.flash.wait_states + 1) / (earlier_wait_states + 1)
    scaled = {name: min(1000, max(0, round((value + 1) * scale) - 1)) for name, value in ends}
    assumed = target.assumed | {"flash.wait_states": ends.model_copy(update=scaled)}
    return target.model_copy(update={"assumed": assumed})


def _changed_from(original: Target, changed: Target) -> Target:
    """What was checked of the original was not checked of this."""
    return changed.model_copy(update={"provenance": Provenance(source=f"{original.name}, with changes not checked.")})


def _without_copied_check(target: Target) -> Target:
    """A copy of a built-in target's file brings its words along, which hold only while the timing is the same."""
    for original in _checked_targets():
        if target.provenance.source == original.provenance.source and not target.has_timing_of(original):
            return _changed_from(original, target)
    return target


@cache
def _checked_targets() -> list[Target]:
    return [target for target in builtin_targets() if target.provenance.checked != "illustrative"]


def _make_way(inherited: dict[str, int], stated: object) -> None:
    """Move inherited figures as far as the stated ones need: a latency of 1 cannot go with 3 cycles."""
    if not isinstance(stated, Mapping):
        return
    numbers = {name: value for name, value in stated.items() if type(value) is int and 1 <= value <= 1000}
    ceilings = [numbers[name] for name in AT_LEAST_CYCLES if name in numbers]
    cycles = inherited["cycles"] = numbers.get("cycles", min([inherited["cycles"], *ceilings]))
    for names, bound in ((AT_LEAST_CYCLES, max), (AT_MOST_CYCLES, min)):
        inherited.update({name: bound(inherited[name], cycles) for name in names if name in inherited})


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merged(base[key], value) if both_tables else value
    return merged

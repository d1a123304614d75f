"""Making targets: from a name, a file or a table, each of which may extend another target."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cyclescout.common.documents import builtin_names, locate, read_toml, validate
from cyclescout.common.errors import InputError, suggestion
from cyclescout.common.files import is_file
from cyclescout.native.targets.schema import AT_LEAST_CYCLES, AT_MOST_CYCLES, Provenance, Target

_BUILTIN = Path(__file__).parent / "builtin"
_MAX_ANCESTORS = 16


def load_target(name_or_path: str | Path) -> Target:
    if name_or_path == "host":
        raise InputError("host is this computer, which is measured, so it cannot be simulated. `explore` takes it.")
    return _load(locate("target", name_or_path, _BUILTIN), str(name_or_path), ())


def builtin_target_names() -> list[str]:
    return list(builtin_names(_BUILTIN))


def builtin_targets() -> list[Target]:
    """The in-order cores first."""
    return sorted(map(load_target, builtin_target_names()), key=lambda target: target.out_of_order is not None)


def target_from_table(table: Mapping[str, Any], source: str = "Target", *, folder: Path | None = None) -> Target:
    """It may extend a built-in target, and a file only if `folder` says where to look. `source` names it in errors."""
    return _resolve(table, source, folder, ())


def with_fields(target: Target, fields: Mapping[str, Any]) -> Target:
    """The target with some fields changed, named as in `{"timing.mul.latency": 4, "flash.wait_states": 2}`."""
    changes: dict[str, Any] = {}
    for dotted, value in fields.items():
        for key in reversed(dotted.split(".")):
            value = {key: value}
        changes = _merged(changes, value)
    return _derive(target, changes, f"Target {target.name!r}")


def _load(path: Path, source: str, descendants: tuple[Path, ...]) -> Target:
    table = {"name": path.stem[:64], **read_toml(path)}
    chain = (*descendants, path.resolve())
    if chain[-1] in descendants:
        raise InputError(f"These targets extend one another in a cycle: {' -> '.join(each.name for each in chain)}.")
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
    return _derive(_load(_parent_file(parent, source, folder), parent, chain), {"description": "", **own}, source)


def _parent_file(parent: str, source: str, folder: Path | None) -> Path:
    if folder and parent not in builtin_names(_BUILTIN):
        path = folder / parent.replace("\\", "/")
        if path.suffix == ".toml":
            return path
        if is_file(beside := Path(f"{path}.toml")):
            return beside
    try:
        return locate("target", parent, _BUILTIN, allow_path=False)
    except InputError as error:
        raise InputError(f"{source}: extends: {error}") from None


def _derive(parent: Target, changes: Mapping[str, Any], source: str) -> Target:
    inherited = parent.model_dump(exclude_none=True)
    if "provenance" in changes:
        del inherited["provenance"]
    if isinstance(costs := changes.get("timing"), Mapping):
        for name in costs.keys() & inherited["timing"].keys():
            _make_way(inherited["timing"][name], costs[name])
    child = validate(Target, _merged(inherited, changes), source)
    same_core = child.model_copy(update={"optimisation": parent.optimisation})
    if "provenance" in changes or same_core.cycle_determinants == parent.cycle_determinants:
        return child
    # What was checked of the parent was not checked of this.
    return child.model_copy(update={"provenance": Provenance(source=f"{parent.name}, with changes not checked.")})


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

"""From a name or a file's content to a workload or target. Only a caller that gives a folder lets it name a file."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy.orm import Session

from cyclescout.app.errors import ConflictError, NotFoundError
from cyclescout.app.storage.targets import delete_target, find_target, save_target, stored_targets
from cyclescout.common.documents import decode_verbatim, parse_toml, validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.common.files import is_file
from cyclescout.explorer.platforms.boards.schema import load_target_or_board, target_or_board
from cyclescout.explorer.platforms.host import HOST, Host
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.workloads import Workload, builtin_workloads, load_workload
from cyclescout.native.targets import (
    Target,
    builtin_target_names,
    builtin_targets,
    find_builtin_target,
    unknown_target,
)

if TYPE_CHECKING:
    from cyclescout.app.service.requests import Reference

_UNNAMED = "custom"


@cache
def _builtin_workloads() -> dict[str, Workload]:
    return {workload.name: workload for workload in builtin_workloads()}


@cache
def _builtin_targets() -> dict[str, Target | Host]:
    return {target.name: target for target in builtin_targets()} | {HOST.name: HOST}


def list_workloads() -> list[Workload]:
    return list(_builtin_workloads().values())


def list_targets(session: Session) -> list[AnyTarget]:
    """The built-in ones, then those that users added."""
    stored = {target.name: target for target in stored_targets(session)}
    return [*(target for name, target in _builtin_targets().items() if name not in stored), *stored.values()]


def is_builtin_target(name: str) -> bool:
    return name == HOST.name or name in builtin_target_names()


def workload_named(name: str) -> Workload:
    if name not in _builtin_workloads():
        raise NotFoundError(str(unknown_name("workload", name, _builtin_workloads())))
    return _builtin_workloads()[name]


def target_named(session: Session, *, name: str) -> AnyTarget:
    found = _find_target(session, name) or find_builtin_target(name)
    if found is None:
        raise NotFoundError(str(unknown_target(name, (target.name for target in list_targets(session)))))
    return found


def resolve_workload(given: "Reference", folder: Path | None = None) -> Workload:
    if isinstance(given, dict) or _is_toml(given):
        return validate(Workload, _table(given, "The workload"), "The workload")
    if folder and given not in _builtin_workloads() and _is_path(folder, given):
        return load_workload(folder / given)
    return workload_named(given)


def resolve_target(session: Session, *, given: "Reference", folder: Path | None = None) -> AnyTarget:
    if isinstance(given, str) and (found := _find_target(session, given)):
        return found
    if isinstance(given, dict) or _is_toml(given):
        return target_or_board(_table(given, "The target"), "The target")
    if folder and _is_path(folder, given):
        return load_target_or_board(folder / given)
    return target_named(session, name=given)


def command_line_target(session: Session, *, given: str) -> AnyTarget:
    """A built-in or stored one, or a file."""
    return _find_target(session, given) or load_target_or_board(given)


def add_target(session: Session, *, given: "Reference", replace: bool = False) -> AnyTarget:
    """Store a target, so that requests can name it."""
    table = parse_toml(_tidy(given), "The target") if isinstance(given, str) else given
    if "name" not in table:
        raise InputError("The target: name: this key is required.")
    target = resolve_target(session, given=table)
    if is_builtin_target(target.name):
        raise ConflictError(f"{target.name!r} is the name of a built-in target. Choose another.")
    if target.name in (".", ".."):
        raise InputError(f"A target cannot be stored as {target.name!r}, which in an address means a folder.")
    save_target(session, target=target, replace=replace)
    return target


def remove_target(session: Session, *, name: str) -> None:
    if not find_target(session, name=name):
        target_named(session, name=name)
        raise ConflictError(f"{name!r} is a built-in target, which cannot be deleted.")
    delete_target(session, name=name)


def _find_target(session: Session, name: str) -> AnyTarget | None:
    """A stored one comes first, since a later release may give its name to a built-in one."""
    if name == HOST.name:
        return HOST
    return find_target(session, name=name) or (find_builtin_target(name) if is_builtin_target(name) else None)


def _is_toml(text: str) -> bool:
    return "=" in text or "\n" in text.strip()


def _is_path(folder: Path, text: str) -> bool:
    return text.isprintable() and len(text) < 256 and (text.lower().endswith(".toml") or is_file(folder / text))


def _table(given: "Reference", source: str) -> dict[str, Any]:
    return {"name": _UNNAMED, **(parse_toml(_tidy(given), source) if isinstance(given, str) else given)}


def _tidy(text: str) -> str:
    """Pasted text keeps a file's byte-order mark and line ends."""
    return decode_verbatim(text.encode(errors="replace"))

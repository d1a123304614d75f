"""Workloads: the stages of a protocol, read from TOML."""

from pathlib import Path
from typing import Any

from cyclescout.common.documents import builtin_files, locate, read_toml, validate
from cyclescout.explorer.registry import FAMILIES
from cyclescout.explorer.workloads.schema import Workload

__all__ = ["Workload", "builtin_workloads", "load_workload", "workload_table"]


def load_workload(name_or_path: str | Path) -> Workload:
    return validate(Workload, workload_table(name_or_path), str(name_or_path))


def workload_table(name_or_path: str | Path) -> dict[str, Any]:
    """What its file says, unchecked."""
    path = locate("workload", name_or_path, _builtin())
    return {"name": path.stem[:64], **read_toml(path)}


def builtin_workloads() -> list[Workload]:
    return [load_workload(name) for name in _builtin()]


def _builtin() -> dict[str, Path]:
    return builtin_files(*(family.folder / "workloads" for family in FAMILIES))

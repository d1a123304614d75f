"""Workloads: the stages of a protocol, read from TOML."""

from pathlib import Path

from cyclescout.common.documents import builtin_names, locate, read_toml, validate
from cyclescout.explorer.workloads.schema import Workload

__all__ = ["Workload", "builtin_workloads", "load_workload"]

_BUILTIN = Path(__file__).parent / "builtin"


def load_workload(name_or_path: str | Path) -> Workload:
    path = locate("workload", name_or_path, _BUILTIN)
    return validate(Workload, {"name": path.stem[:64], **read_toml(path)}, str(name_or_path))


def builtin_workloads() -> list[Workload]:
    return [load_workload(name) for name in builtin_names(_BUILTIN)]

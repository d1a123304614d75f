"""Targets: a processor's instruction set, clock and timing, read from TOML."""

from pathlib import Path

from cyclescout.common.documents import builtin_names, locate, read_toml, validate
from cyclescout.native.targets.schema import Target

__all__ = ["Target", "builtin_targets", "load_target"]

_BUILTIN = Path(__file__).parent / "builtin"


def load_target(name_or_path: str | Path, *, allow_path: bool = True) -> Target:
    path = locate("target", name_or_path, _BUILTIN, allow_path=allow_path)
    return validate(Target, {"name": path.stem[:64], **read_toml(path)}, str(name_or_path))


def builtin_targets() -> list[Target]:
    return [load_target(name) for name in builtin_names(_BUILTIN)]

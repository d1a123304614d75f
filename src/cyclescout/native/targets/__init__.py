"""Targets: a processor's instruction set, clock, timing and memory, read from TOML."""

from cyclescout.native.targets.loading import (
    builtin_target_names,
    builtin_targets,
    load_target,
    target_from_table,
    with_fields,
)
from cyclescout.native.targets.schema import Target

__all__ = ["Target", "builtin_target_names", "builtin_targets", "load_target", "target_from_table", "with_fields"]

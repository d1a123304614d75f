"""Targets: a processor's instruction set, clock, timing and memory, read from TOML."""

from cyclescout.native.targets.loading import (
    assumed_ends,
    builtin_target_names,
    builtin_targets,
    find_builtin_target,
    load_target,
    silicon_check,
    target_from_table,
    timing_check,
    unknown_target,
    with_fields,
)
from cyclescout.native.targets.schema import Target

__all__ = [
    "Target",
    "assumed_ends",
    "builtin_target_names",
    "builtin_targets",
    "find_builtin_target",
    "load_target",
    "silicon_check",
    "target_from_table",
    "timing_check",
    "unknown_target",
    "with_fields",
]

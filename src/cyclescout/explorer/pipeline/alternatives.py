"""Asks each family for other people's ways to do the workload."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType

from cyclescout.common.cache import Cache
from cyclescout.common.progress import Progress
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.candidates import Candidates
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.explorer.registry import FAMILIES
from cyclescout.explorer.results import Alternative, StageResult
from cyclescout.explorer.results.limits import Limits


@dataclass(frozen=True)
class Question:
    """What our own rows were asked."""

    stages: Sequence[Candidates]
    """Those of the result, in its order."""
    results: Mapping[str, StageResult]
    """Ours, by stage."""
    platform: Platform
    options: Options
    limits: Limits
    cache: Cache
    progress: Progress


def check_alternatives(platform: Platform, options: Options) -> None:
    """Raises InputError, before any work, for one that was asked for and cannot be ranked."""
    for module in _modules():
        if hasattr(module, "check"):
            module.check(platform, options)


def alternatives_to(question: Question) -> tuple[Alternative, ...]:
    return tuple(found for module in _modules() for found in module.alternatives_to(question))


def _modules() -> list[ModuleType]:
    return [module for family in FAMILIES if (module := family.module("alternatives"))]

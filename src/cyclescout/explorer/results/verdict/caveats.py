"""What may not be shipped, and what is not counted."""

from collections.abc import Sequence

from cyclescout.common import units
from cyclescout.explorer.results import Exploration, StageResult


def caveats_of(result: Exploration, stages: Sequence[StageResult]) -> tuple[str, ...]:
    """`stages` are those that are recommended."""

    def where(names: list[str]) -> str:
        return "" if len(names) == len(result.stages) else f"In {units.listed(names)}: "

    warned: dict[str, list[str]] = {}
    for stage in stages:
        for warning in stage.winner.warnings:
            warned.setdefault(warning, []).append(stage.name)
        if stage.winner.deployable and stage.winner.constant_time == "untested":
            warned.setdefault("The winner's constant time is untested.", []).append(stage.name)
    by_place: dict[str, list[str]] = {}
    for warning, names in warned.items():
        by_place.setdefault(where(names), []).append(warning)
    said = [place + " ".join(warnings) for place, warnings in sorted(by_place.items())]
    said += (
        f"The time of {stage.name} varies: its mean is {units.duration(result.milliseconds(stage.winner.cycles))}, and "
        f"its 99th percentile, which limits are held against, {units.duration(result.milliseconds(p99_cycles))}."
        for stage in stages
        if (p99_cycles := stage.winner.p99_cycles)
    )

    recommended = {stage.name for stage in stages}
    if unfit := [
        stage.name for stage in result.stages if stage.name not in recommended and not stage.winner.deployable
    ]:
        said.append(f"These must not be shipped, however fast: {', '.join(unfit)}.")
    if result.footprint.code_bytes is None:
        said.append("Stack and code sizes are unknown on a board.")
    elif result.footprint.shipped_code_bytes is None:
        said.append("RAM and flash are those of the raw operations; exported code adds its padding and checks.")
    return (*said, *result.notes)

"""Stages that do the same job, of which a user takes one. They share no limit, and their times do not add up."""

from collections.abc import Iterable

from cyclescout.explorer.options import Objective
from cyclescout.explorer.results import StageResult


def ranked_rivals(stages: Iterable[StageResult], objective: Objective) -> dict[str, list[StageResult]]:
    """By their job, best first: those that fit, of them those that may be shipped, and then by the objective."""

    def standing(stage: StageResult) -> tuple[bool, bool, int, float]:
        assert stage.footprint is not None
        size = {"ram": stage.footprint.needed_ram_bytes, "code": stage.footprint.needed_code_bytes}.get(objective)
        return not stage.footprint.fits, not stage.winner.deployable, size or 0, stage.winner.cycles / stage.data_bytes

    jobs: dict[str, list[StageResult]] = {}
    for stage in stages:
        if stage.rival_for is not None:
            jobs.setdefault(stage.rival_for, []).append(stage)
    return {job: sorted(rivals, key=standing) for job, rivals in jobs.items()}


def leading_rival(stages: Iterable[StageResult], objective: Objective) -> StageResult:
    """The one whose figures stand for the whole result: the best for the first job where one fits."""
    best = [rivals[0] for rivals in ranked_rivals(stages, objective).values()]
    return next((stage for stage in best if stage.footprint and stage.footprint.fits), best[0])

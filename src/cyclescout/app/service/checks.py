"""Finds what is wrong with a job before it is queued."""

from functools import lru_cache

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.storage.specs import AnyTarget, ExplorationSpec
from cyclescout.explorer import Target
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.spaces import SPACES


def simulated_target(target: AnyTarget) -> Target:
    if not isinstance(target, Target):
        raise FieldError("target", f"{target.name} is a board, known only by its readings, so it cannot be simulated.")
    return target


def check_exploration(spec: ExplorationSpec) -> None:
    """Raises the InputError that the job would."""
    _check(spec.model_dump_json(exclude={"options": {"seed"}}))


@lru_cache(maxsize=128)
def _check(without_seed: str) -> None:
    # Listing a space takes longer than all else in a submission, and most submissions repeat an earlier one's.
    spec = ExplorationSpec.model_validate_json(without_seed)
    with blaming("axes"):
        spec.workload.check_axes(spec.options.axes)
    with blaming("bits"):
        for stage in spec.workload.stages:
            SPACES[stage.space].adjusted(stage, spec.options.bits, None)
    list_candidates(spec.workload, spec.options)

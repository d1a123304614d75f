"""Finds what is wrong with a job before it is queued."""

from collections.abc import Iterable
from functools import lru_cache

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_KEY_BITS
from cyclescout.app.storage.specs import AnyTarget, ExplorationSpec
from cyclescout.explorer import Options, Target
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.limits import Limits
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import Stage
from cyclescout.explorer.workloads.stages import resolve_stages


def simulated_target(target: AnyTarget) -> Target:
    if not isinstance(target, Target):
        raise FieldError("target", f"{target.name} is a board, known only by its readings, so it cannot be simulated.")
    return target


def check_bits(stages: Iterable[Stage], bits: int | None) -> None:
    if bits is not None and bits > MAX_KEY_BITS:
        raise FieldError("bits", f"bits: no space takes keys of more than {MAX_KEY_BITS:,} bits.")
    with blaming("bits"):
        for stage in stages:
            SPACES[stage.space].adjusted(stage, bits, None)


def check_exploration(spec: ExplorationSpec) -> None:
    """Raises the InputError that the job would."""
    _check(spec.model_dump_json(exclude={"options": {"seed"}}))


@lru_cache(maxsize=128)
def _check(without_seed: str) -> None:
    # Listing a space takes longer than all else in a submission, and most submissions repeat an earlier one's.
    spec = ExplorationSpec.model_validate_json(without_seed)
    with blaming("axes"):
        spec.workload.check_axes(spec.options.axes)
    # One option at a time, so that an error lands beside its field.
    given: dict[str, object] = {}
    for name in ("settings", "chain", "key", "bits"):
        given[name] = getattr(spec.options, name)
        with blaming(name):
            resolve_stages(spec.workload, Options().model_copy(update=given))
    with blaming("objective" if spec.options.objective != "cycles" else "target"):
        Limits.of(spec.options, spec.target)
    list_candidates(spec.workload, spec.options, spec.target.capabilities)

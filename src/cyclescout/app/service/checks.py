"""Finds what is wrong with a job before it is queued."""

from collections.abc import Iterable
from functools import lru_cache

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_KEY_BITS
from cyclescout.app.storage.specs import AnyTarget, ExplorationSpec
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Target, Workload
from cyclescout.explorer.candidates import list_candidates
from cyclescout.explorer.host import Host
from cyclescout.explorer.limits import Limits
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import Stage
from cyclescout.explorer.workloads.stages import resolve_stages


def simulated_target(target: AnyTarget) -> Target:
    if not isinstance(target, Target):
        what = "this computer, which is measured" if isinstance(target, Host) else "a board, known only by its readings"
        raise FieldError("target", f"{target.name} is {what}, so it cannot be simulated.")
    return target


def check_bits(stages: Iterable[Stage], bits: int | None) -> None:
    with blaming("bits"):
        for stage in stages:
            SPACES[stage.space].adjusted(stage, bits, None)


def check_exploration(spec: ExplorationSpec, *, for_any_target: bool = False) -> None:
    """Raises the InputError that the job would. `for_any_target` leaves it to the job to find what its core lacks."""
    if (spec.options.bits or 0) > MAX_KEY_BITS:
        raise FieldError("bits", f"bits: no space takes keys of more than {MAX_KEY_BITS:,} bits.")
    with blaming("objective" if spec.options.objective != "cycles" else "target"):
        Limits.of(spec.options, spec.target)
    capabilities = None if for_any_target else spec.target.capabilities
    asked = spec.workload.model_dump_json(), spec.options.model_dump_json(exclude={"seed"})
    if objection := _objection(*asked, capabilities):
        field, message = objection
        raise FieldError(field, message) if field else InputError(message)


@lru_cache(maxsize=128)
def _objection(workload_json: str, options_json: str, capabilities: frozenset[str] | None) -> tuple[str, str] | None:
    # Listing a space takes far longer than all else in a submission, and most submissions repeat an earlier one's.
    workload, options = Workload.model_validate_json(workload_json), Options.model_validate_json(options_json)
    try:
        with blaming("axes"):
            workload.check_axes(options.axes)
        # One option at a time, so that an error lands beside its field.
        given: dict[str, object] = {}
        for name in ("settings", "chain", "key", "bits"):
            given[name] = getattr(options, name)
            with blaming(name):
                resolve_stages(workload, Options().model_copy(update=given))
        list_candidates(workload, options, capabilities)
    except InputError as error:
        return error.field if isinstance(error, FieldError) else "", str(error)
    return None

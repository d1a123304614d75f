"""Finds what is wrong with a job before it is queued."""

from contextlib import suppress
from functools import lru_cache

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_KEY_BITS
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Target, Workload
from cyclescout.explorer.pipeline.candidates import explored_axes, list_candidates
from cyclescout.explorer.platforms.kinds import AnyTarget, platform_of
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.space import Configuration, Stage, Value
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.families.libraries.finding import core_for_libraries, library_named


def simulated_target(target: AnyTarget) -> Target:
    platform = platform_of(target)
    if platform.core is None:
        raise FieldError("target", f"{target.name} is {platform.summary}, so it cannot be simulated.")
    return platform.core


def check_exploration(spec: ExplorationSpec) -> None:
    """Raises the InputError that the job would."""
    check_limits(spec.options, spec.target)
    _check_stages(spec.workload, spec.options, spec.target.capabilities)


def check_limits(options: Options, target: AnyTarget) -> None:
    if (options.bits or 0) > MAX_KEY_BITS:
        raise FieldError("bits", f"bits: no space takes keys of more than {MAX_KEY_BITS:,} bits.")
    with blaming("objective" if options.objective != "cycles" else "target"):
        platform_of(target).check(options)
    # Only a worker needs a library's source and its compiler.
    with blaming("libraries"):
        for name in options.libraries:
            library_named(name)
            core_for_libraries(platform_of(target))


def check_for_any_target(workload: Workload, options: Options) -> None:
    """For batches, where listing the space for each member would take minutes.

    One program that can run each stage is enough. What this overlooks, such as what a core lacks, the job reports.
    """
    with suppress(InputError):
        workload.check_axes(options.axes)
        inputs_of(workload, options)
        stages = resolve_stages(workload, options)
        if options.today.keys() <= {stage.name for stage in stages} and all(
            _has_program(stage, workload, options) for stage in stages
        ):
            return
    _check_stages(workload, options, None)


def _has_program(stage: Stage, workload: Workload, options: Options) -> bool:
    space = SPACES[stage.space]
    chosen = explored_axes(workload, options, stage)
    listed = _listed(space.name, tuple((axis.name, tuple(chosen.get(axis.name, ()))) for axis in space.axes))
    task = space.task(stage, options.seed)
    return any(
        options.include_unsafe or not any(concern.is_avoidable for concern in task.concerns(configuration))
        for configuration in listed
        if not space.objection(stage, configuration)
    )


@lru_cache(maxsize=32)
def _listed(space_name: str, chosen: tuple[tuple[str, tuple[Value, ...]], ...]) -> list[Configuration]:
    return configurations(SPACES[space_name], dict(chosen))


def _check_stages(workload: Workload, options: Options, capabilities: frozenset[str] | None) -> None:
    if objection := _objection(workload.model_dump_json(), options.model_dump_json(exclude={"seed"}), capabilities):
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
                inputs_of(workload, Options().model_copy(update=given))
        list_candidates(workload, options, capabilities)
    except InputError as error:
        return error.field if isinstance(error, FieldError) else "", str(error)
    return None

"""Expands a batch's matrix into its members."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import prod
from pathlib import Path

from sqlalchemy.orm import Session

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_BATCH_MEMBERS
from cyclescout.app.service.axes import axes_for
from cyclescout.app.service.checks import check_for_any_target, check_limits, simulated_target
from cyclescout.app.service.references import resolve_target, resolve_workload
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.storage.batches import PlannedMember
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.spaces.space import SettingValue
from cyclescout.explorer.sweeps import Point, Sweep, variants
from cyclescout.explorer.workloads.inputs import inputs_of
from cyclescout.explorer.workloads.settings import as_typed

_FIELDS = {"workload": "workloads", "target": "targets", "bits": "bits", "seed": "seeds"}
"""The request's field for each dimension."""


def expand(session: Session, *, request: BatchRequest, folder: Path | None = None) -> list[PlannedMember]:
    """A combination that cannot run becomes a failed member, but a value that works in none is refused."""
    sizes: Sequence[int | None] = request.bits or [request.options.bits]
    seeds = request.seeds or [request.options.seed]
    count = prod(map(len, (request.workloads, request.targets, sizes, seeds)))
    count *= prod(map(len, request.settings.values())) * prod(len(sweep.labels) for sweep in request.sweeps)
    if count > MAX_BATCH_MEMBERS:
        raise InputError(f"The batch has {count:,} members; the limit is {MAX_BATCH_MEMBERS:,}.")
    with blaming("workloads"):
        workloads = [resolve_workload(given, folder) for given in request.workloads]
    with blaming("targets"):
        targets = [resolve_target(session, given=given, folder=folder) for given in request.targets]
    _refuse_repeats("workloads", [workload.name for workload in workloads])
    _refuse_repeats("targets", [target.name for target in targets])
    _refuse_repeats("bits", sizes)
    _refuse_repeats("seeds", seeds)
    _check_settings(request)
    with blaming("sweeps"):
        swept = [variant for target in targets for variant in _swept(target, request.sweeps)]

    combined = [dict(zip(request.settings, values, strict=True)) for values in product(*request.settings.values())]
    members = [
        member
        for workload in workloads
        for member in _members(workload, swept, combined, sizes, seeds, request.options)
    ]
    _refuse_useless_values(members, request)
    return members


def _members(
    workload: Workload,
    targets: Sequence[tuple[Point, AnyTarget]],
    combined: Sequence[dict[str, SettingValue]],
    sizes: Sequence[int | None],
    seeds: Sequence[int],
    shared: Options,
) -> Iterator[PlannedMember]:
    varied = [shared.model_copy(update={"settings": shared.settings | settings}) for settings in combined]
    # A size is for those schemes that have sizes. If none has, every member refuses it.
    with_sizes = [options for options in varied if any(sizes) and _has_sized_key(workload, options)] or varied
    cells = []
    for settings, options in zip(combined, varied, strict=True):
        for bits in sizes:
            sized = options.model_copy(update={"bits": bits if options in with_sizes else None})
            cells.append((settings, bits, sized, _objection(partial(check_for_any_target, workload, sized))))
    for place, target in targets:
        axes = axes_for(workload, shared.axes, target.capabilities)
        for (settings, bits, sized, objection), seed in product(cells, seeds):
            point: Point = {"workload": workload.name, **place, **settings, "bits": bits, "seed": seed}
            options = sized.model_copy(update={"seed": seed, "axes": axes})
            error = _objection(partial(check_limits, options, target)) or objection
            yield PlannedMember(point, ExplorationSpec(workload=workload, target=target, options=options), error)


def _has_sized_key(workload: Workload, options: Options) -> bool:
    with suppress(InputError):
        return any(used.key_bits for used in inputs_of(workload, options.model_copy(update={"bits": None})))
    return False


def _check_settings(request: BatchRequest) -> None:
    taken = {*_FIELDS, *request.options.settings, *(sweep.title for sweep in request.sweeps)}
    for name, values in request.settings.items():
        if name in taken:
            raise FieldError("settings", f"settings: {name} is also a sweep, an option or another dimension.")
        _refuse_repeats("settings", [as_typed(value).strip().lower() for value in values])


def _swept(target: AnyTarget, sweeps: Sequence[Sweep]) -> list[tuple[Point, AnyTarget]]:
    if not sweeps:
        return [({"target": target.name}, target)]
    if taken := next((sweep.title for sweep in sweeps if sweep.title in _FIELDS), None):
        raise InputError(f"A sweep cannot be called {taken!r}, as another dimension of every batch is.")
    found = variants(simulated_target(target), sweeps)
    return [({"target": target.name, **variant.steps}, variant.target) for variant in found]


def _objection(check: Callable[[], None]) -> str | None:
    try:
        check()
    except InputError as error:
        return str(error)
    return None


def _refuse_repeats(field: str, values: Sequence[Hashable]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise FieldError(field, f"{field}: {value!r} stands twice, so two members could not be told apart.")
        seen.add(value)


def _refuse_useless_values(members: Sequence[PlannedMember], request: BatchRequest) -> None:
    useful = {pair for member in members if not member.error for pair in member.point.items()}
    if not useful:
        raise InputError(f"No member of the batch can run. {members[0].error}")
    for member in members:
        for name, value in member.point.items():
            if (name, value) not in useful:
                field = _FIELDS.get(name, "settings" if name in request.settings else "sweeps")
                raise FieldError(field, f"{field}: no member can run with {value!r}. {member.error}")

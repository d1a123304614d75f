"""Expands a batch's matrix into its members."""

from collections.abc import Hashable, Sequence
from itertools import product
from math import prod
from pathlib import Path

from sqlalchemy.orm import Session

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_BATCH_MEMBERS
from cyclescout.app.service.checks import check_exploration, simulated_target
from cyclescout.app.service.references import resolve_target, resolve_workload
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.storage.batches import PlannedMember
from cyclescout.app.storage.specs import AnyTarget, ExplorationSpec
from cyclescout.common.errors import InputError
from cyclescout.explorer.sweeps import Point, Sweep, variants

_FIELDS = {"workload": "workloads", "target": "targets", "bits": "bits", "seed": "seeds"}
"""The request's field for each dimension."""


def expand(session: Session, *, request: BatchRequest, folder: Path | None = None) -> list[PlannedMember]:
    """A combination that cannot run becomes a failed member, but a value that works in none is refused."""
    sizes: Sequence[int | None] = request.bits or [request.options.bits]
    seeds = request.seeds or [request.options.seed]
    count = prod(
        map(len, (request.workloads, request.targets, sizes, seeds, *(sweep.labels for sweep in request.sweeps)))
    )
    if count > MAX_BATCH_MEMBERS:
        raise InputError(f"The batch has {count:,} members; the limit is {MAX_BATCH_MEMBERS:,}.")
    with blaming("workloads"):
        workloads = [resolve_workload(each, folder) for each in request.workloads]
    with blaming("targets"):
        targets = [resolve_target(session, given=each, folder=folder) for each in request.targets]
    _refuse_repeats("workloads", [each.name for each in workloads])
    _refuse_repeats("targets", [each.name for each in targets])
    _refuse_repeats("bits", sizes)
    _refuse_repeats("seeds", seeds)
    with blaming("sweeps"):
        swept = [each for target in targets for each in _swept(target, request.sweeps)]

    members = []
    for workload, (place, target), bits, seed in product(workloads, swept, sizes, seeds):
        point: Point = {"workload": workload.name, **place, "bits": bits, "seed": seed}
        options = request.options.model_copy(update={"bits": bits, "seed": seed})
        spec = ExplorationSpec(workload=workload, target=target, options=options)
        members.append(PlannedMember(point, spec, _objection(spec)))
    _refuse_useless_values(members)
    return members


def _swept(target: AnyTarget, sweeps: Sequence[Sweep]) -> list[tuple[Point, AnyTarget]]:
    if not sweeps:
        return [({"target": target.name}, target)]
    if taken := next((sweep.title for sweep in sweeps if sweep.title in _FIELDS), None):
        raise InputError(f"A sweep cannot be called {taken!r}, as another dimension of every batch is.")
    return [({"target": target.name, **each.steps}, each.target) for each in variants(simulated_target(target), sweeps)]


def _objection(spec: ExplorationSpec) -> str | None:
    try:
        # Listing the space anew for each kind of core would keep a large batch's sender waiting.
        check_exploration(spec, for_any_target=True)
    except InputError as error:
        return str(error)
    return None


def _refuse_repeats(field: str, values: Sequence[Hashable]) -> None:
    seen = set()
    for value in values:
        if value in seen:
            raise FieldError(field, f"{field}: {value!r} stands twice, so two members could not be told apart.")
        seen.add(value)


def _refuse_useless_values(members: Sequence[PlannedMember]) -> None:
    useful = {pair for member in members if not member.error for pair in member.point.items()}
    if not useful:
        raise InputError(f"No member of the batch can run. {members[0].error}")
    for member in members:
        for name, value in member.point.items():
            if (name, value) not in useful:
                field = _FIELDS.get(name, "sweeps")
                raise FieldError(field, f"{field}: no member can run with {value!r}. {member.error}")

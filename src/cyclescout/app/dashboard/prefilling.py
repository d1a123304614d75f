"""The fields that a form starts with: from a link's query, or from an earlier exploration."""

from collections.abc import Collection
from contextlib import suppress

import tomli_w
from sqlalchemy.orm import Session

from cyclescout.app.dashboard.controls import controls_of
from cyclescout.app.dashboard.offers import offered_axes
from cyclescout.app.dashboard.own_keys import kept_json
from cyclescout.app.dashboard.rendering import Fields
from cyclescout.app.dashboard.typed_text import AXIS_PREFIX, SETTING_PREFIX
from cyclescout.app.errors import NotFoundError
from cyclescout.app.reports.repeat import today_words
from cyclescout.app.service.first_example import FIRST_EXAMPLE
from cyclescout.app.service.references import list_targets, list_workloads, target_named, workload_named
from cyclescout.app.storage.specs import ExplorationSpec, load_spec
from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, Workload
from cyclescout.explorer.platforms.boards.needs import can_run
from cyclescout.explorer.platforms.kinds import AnyTarget, cores_among, platform_of
from cyclescout.explorer.workloads.scopes import split_scope
from cyclescout.explorer.workloads.settings import as_typed

_FIRST_WORKLOAD, _FIRST_TARGET = str(FIRST_EXAMPLE.workload), str(FIRST_EXAMPLE.target)
Pairs = list[tuple[str, str]]


def from_link(session: Session, query: Fields) -> Fields:
    """A workload or a target that the link leaves out is one that goes with the rest."""
    unstated: Pairs = []
    if "workload" not in query:
        unstated += _workload_for(session, query.get("target", ""))
    if "target" not in query:
        unstated.append(("target", _target_for(session, query)))
    kept: Pairs = []
    with suppress(NotFoundError):
        options = _spec(session, query.get("keys_of", "")).options
        kept = [(name, shape) for name, shape in _kept_keys(options) if name in query]
    # Of a field that stands twice, the last value counts.
    return Fields([*unstated, *query.multi_items(), *kept])


def from_exploration(session: Session, exploration_id: str) -> Fields:
    spec = _spec(session, exploration_id)
    options = spec.options.model_dump(mode="json", exclude_defaults=True)
    fields = [("today", "; ".join(today_words(spec.options))), ("keys_of", exploration_id), *_kept_keys(spec.options)]
    for control in controls_of(Options):
        if control.name in options and control.kind != "key":
            fields.append((control.name, str(options[control.name])))
    for name, setting in spec.workload.setting_values(spec.options.settings).items():
        fields.append((SETTING_PREFIX + name, as_typed(setting)))
    scoped = [f"{name}={as_typed(value)}" for name, value in spec.workload.scoped_values(spec.options.settings).items()]
    for name, values in spec.options.axes.items():
        if split_scope(name)[0]:
            scoped.append(f"{name}={','.join(map(str, values))}")
        else:
            fields += [(AXIS_PREFIX + name, str(value)) for value in values]
    fields += [("libraries", name) for name in spec.options.libraries]
    fields.append(("scoped", "; ".join(scoped)))
    offered = [*list_workloads(), *list_targets(session)]
    fields += [field_for("workload", spec.workload, offered), field_for("target", spec.target, offered)]
    return Fields(fields)


def field_for(name: str, given: Workload | AnyTarget, offered: Collection[object]) -> tuple[str, str]:
    """One that is still on offer as it was is chosen by its name. Any other is pasted whole."""
    if given in offered:
        return name, given.name
    return f"{name}_toml", tomli_w.dumps(given.model_dump(mode="json", exclude_none=True))


def _spec(session: Session, exploration_id: str) -> ExplorationSpec:
    spec = load_spec(session, job_id=exploration_id, kind="exploration")
    assert isinstance(spec, ExplorationSpec)
    return spec


def _kept_keys(options: Options) -> Pairs:
    controls = (control for control in controls_of(Options) if control.kind == "key")
    return [(control.earlier_name, shape) for control in controls if (shape := kept_json(options, control))]


def _workload_for(session: Session, target_name: str) -> Pairs:
    """On a board: one that its benches cover, with shorter keys if need be."""
    board = None
    with suppress(NotFoundError):
        board = platform_of(target_named(session, name=target_name)).board
    if board:
        workloads = sorted(list_workloads(), key=lambda known: (known.name != _FIRST_WORKLOAD, -len(known.stages)))
        for bits in (None, *sorted({readings.id.key_bits for readings in board.readings} - {0}, reverse=True)):
            for workload in workloads:
                with suppress(InputError):
                    if can_run(board, workload, Options(bits=bits)):
                        return [("workload", workload.name), ("bits", str(bits or ""))]
    return [("workload", _FIRST_WORKLOAD)]


def _target_for(session: Session, query: Fields) -> str:
    """The first of those that can run most of the values that the link asks for."""

    def lacked(target: AnyTarget) -> int:
        choices = offered_axes([workload_named(query["workload"])], [target.capabilities], query)
        return sum(len(choice.ticked & choice.lacking) for choice in choices if choice.field in query)

    if "workload" in query and any(name.startswith(AXIS_PREFIX) for name in query):
        cores = cores_among(list_targets(session))
        cores.sort(key=lambda core: (core.name != _FIRST_TARGET, core.out_of_order is not None))
        with suppress(NotFoundError):
            return min(cores, key=lacked).name
    return _FIRST_TARGET

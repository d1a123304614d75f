"""The stages that a workload has under the user's settings, key and certificates."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.keys import Chain, ChainLink, Key, KeySet, keys_in
from cyclescout.explorer.options import Options
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import SettingValue, Stage
from cyclescout.explorer.workloads.cases import grouped_cases
from cyclescout.explorer.workloads.keying import Case, KeyedStage, counted_links, keyed, objection_to_key, with_size
from cyclescout.explorer.workloads.protocols import Account, Holding, Values, protocol_named
from cyclescout.explorer.workloads.schema import MAX_STAGES, SIZE_OPTION, Workload
from cyclescout.explorer.workloads.scopes import axes_for, options_reaching, scopes_of, split_scope
from cyclescout.explorer.workloads.settings import as_typed

_FROM_CHAIN = ("peer", "chain")


def resolve_stages(workload: Workload, options: Options) -> list[Stage]:
    """Raises InputError for a setting, key or chain that does not suit the workload."""
    return [resolved.stage for resolved in keyed_stages(workload, options)]


def keyed_stages(workload: Workload, options: Options) -> list[KeyedStage]:
    values, scoped, chain = _setting_values(workload, options), workload.scoped_values(options.settings), options.chain
    present = _present(workload, values)
    if chain and not any(stated[0].key_from in _FROM_CHAIN for stated in present):
        raise _unused_chain(workload, options, chain)
    copies = (
        keyed([_case(stage, naming, values, scoped) for stage in stated], link, options)
        for stated in present
        for naming, link in _copies(stated, values, chain)
    )
    stages = _with_sizes([copy for copy in copies if copy], sizes_in(workload, options))
    if chain and all(resolved.source != "--chain" for resolved in stages):
        raise InputError(f"No stage of {workload.name} can use the chain: the key of its leaf is {chain.algorithm}.")
    _check_keys_are_used(workload, options, stages)
    if workload.protocol:
        stages = protocol_named(workload.protocol).completed(stages, values, chain)
    _check_names(workload, [resolved.stage.name for resolved in stages], values)
    taken = {option for resolved in stages for option in resolved.case.settings}
    for option in sorted(scoped.keys() - taken - sizes_in(workload, options).keys()):
        under = _under(workload, values)
        raise InputError(f"No stage of {workload.name} takes {option}{under}. Try it without its scope.")
    return stages


def holdings_of(workload: Workload, options: Options) -> dict[str, Holding]:
    if not workload.protocol:
        return {}
    stages, values = keyed_stages(workload, options), _setting_values(workload, options)
    return protocol_named(workload.protocol).holdings(stages, values, options.chain)


def account_of(workload: Workload, options: Options, shared: Values) -> Account:
    """`shared` is what the stages agreed on."""
    if not workload.protocol:
        return Account({})
    stages, values = keyed_stages(workload, options), _setting_values(workload, options)
    return protocol_named(workload.protocol).account(stages, {**values, **shared}, options.chain)


def sizes_in(workload: Workload, options: Options) -> dict[str, int]:
    """The sizes of key that the user gave, by the options' whole names."""
    scoped = workload.scoped_values(options.settings)
    sizes = {option: int(bits) for option, bits in scoped.items() if split_scope(option)[1] not in workload.settings}
    return sizes if options.bits is None else {SIZE_OPTION: options.bits} | sizes


def stage_named(workload: Workload, options: Options, name: str) -> Stage:
    stages = {stage.name: stage for stage in resolve_stages(workload, options)}
    if name not in stages:
        raise unknown_name("stage", name, stages)
    return stages[name]


def notes_on(workload: Workload, options: Options) -> tuple[str, ...]:
    """What the figures leave out or assume."""
    stages = keyed_stages(workload, options)
    return (
        *([f"Not counted: {workload.not_counted.rstrip('.')}."] if workload.not_counted else []),
        *_notes_on_settings(workload, options, stages),
        *_notes_on_axes(options, [resolved.stage for resolved in stages]),
        *_notes_on_keys(workload, options, stages),
        *_notes_on_chain(workload, options, stages),
    )


def under_settings(workload: Workload, options: Options) -> str:
    """Words to end a sentence with, such as ' with role=server'."""
    return _under(workload, _setting_values(workload, options))


def _notes_on_settings(workload: Workload, options: Options, stages: list[KeyedStage]) -> Iterator[str]:
    offered = {name for stage in workload.stages for name in stage.takes.values()} - _placing_settings(workload)
    taken = {option for resolved in stages for option in resolved.case.settings}
    for name, value in workload.setting_values(options.settings).items():
        if name in offered - taken and value != workload.settings[name].default:
            yield f"No stage here takes the setting {name}, so it changes nothing."


def _notes_on_axes(options: Options, stages: Sequence[Stage]) -> Iterator[str]:
    for option in options.axes:
        scope, name = split_scope(option)
        held = [stage for stage in stages if scope in scopes_of(stage)]
        having = [stage for stage in held if any(axis.name == name for axis in SPACES[stage.space].axes)]
        if not having:
            yield f"No stage here has the axis {option}, so it changes nothing."
        elif scope and all(name in stage.fixed_parameters for stage in having):
            yield f"{scope} leaves no choice of {name}, so {option} changes nothing."
        elif others := [stage.name for stage in having if name not in axes_for(stage, options.axes)]:
            yield f"The chosen values of {option} are not those of {', '.join(others)}, where the usual ones stay."


def _notes_on_keys(workload: Workload, options: Options, stages: list[KeyedStage]) -> Iterator[str]:
    sizes = sizes_in(workload, options)
    for resolved in stages:
        name, own = resolved.stage.name, resolved.stage.parameter_set
        if not resolved.case.is_chosen and resolved.case.settings & options.settings.keys():
            yield f"Stage {name} follows its key, which is {own.name}, and not the setting."
        if resolved.source == "seed" and resolved.size_option and own.key_bits not in (0, sizes[resolved.size_option]):
            yield f"Stage {name} has no keys of {sizes[resolved.size_option]} bits, so it keeps {own.name}."
    if isinstance(options.key, KeySet):
        for key in _unused_keys(options, stages):
            yield f"The key file also holds a {key.description}, which no stage here uses."


def _notes_on_chain(workload: Workload, options: Options, stages: list[KeyedStage]) -> Iterator[str]:
    if not (chain := options.chain):
        return
    yield from chain.notes
    values = _setting_values(workload, options)
    verifiers = [stage for cases in _present(workload, values) for stage in cases if stage.key_from == "chain"]
    verified = counted_links(chain, verifiers)
    for link in (link for link in chain.links if link.signer and link not in verified):
        yield f"The signature on {link.subject} is {link.algorithm}, which is not counted."
    counted = {scope for resolved in stages for scope in scopes_of(resolved.stage)[2:]}
    for stage, *_ in _present(workload, values):
        if stage.key_from == "peer" and stage.name not in counted:
            yield f"Stage {stage.name} is not counted, since it would use the {chain.algorithm} key of {chain.subject}."
    for name, stated in workload.setting_values(options.settings).items():
        if name in options.settings and stated != values[name]:
            yield f"The chain's signatures make {name} {values[name]}, in place of {stated}."


def _setting_values(workload: Workload, options: Options) -> dict[str, SettingValue]:
    values = workload.setting_values(options.settings)
    if options.chain:
        for cases in grouped_cases(workload.stages):
            if cases[0].key_from == "chain" and cases[0].repeat:
                values[cases[0].repeat] = len(counted_links(options.chain, cases))
    return values


def _present(workload: Workload, values: Values) -> list[list[Stage]]:
    """Each with all its cases."""

    def applies(stage: Stage) -> bool:
        wanted = (values[name] in allowed for name, allowed in stage.wanted_values.items() if name != stage.chosen_by)
        return all(wanted) and not any(values[name] == value for name, value in stage.unless.items())

    return [cases for cases in grouped_cases(workload.stages) if applies(cases[0])]


def _copies(
    cases: list[Stage], values: Values, chain: Chain | None
) -> Iterator[tuple[dict[str, str], ChainLink | None]]:
    """The name of each, and the link that it verifies."""
    stated = cases[0]
    if chain and stated.key_from == "chain":
        for number, link in enumerate(counted_links(chain, cases), 1):
            description = f"Verify the signature of {link.issuer[:200]} on {link.subject[:200]}"
            yield {"name": f"{stated.name}-{number}", "description": description}, link
    elif stated.repeat:
        for number in range(1, 1 + min(int(values[stated.repeat]), MAX_STAGES + 1)):
            yield {"name": f"{stated.name}-{number}"}, None
    else:
        yield {}, None


def _case(stated: Stage, naming: dict[str, str], values: Values, scoped: Values) -> Case:
    reaching = options_reaching(stated.model_copy(update=naming), scoped)
    options = {name: reaching.get(name, name) for name in (*stated.takes.values(), stated.chosen_by) if name}
    own = {name: scoped.get(option, values[name]) for name, option in options.items()}
    fields = stated.model_dump(exclude={"when", "unless", "repeat", "takes", "chosen_by"}) | naming
    taken = {field: own[name] for field, name in stated.takes.items()}
    is_chosen = not stated.chosen_by or own[stated.chosen_by] in stated.wanted_values[stated.chosen_by]
    return Case(validate(type(stated), fields | taken, f"Stage {stated.name}"), is_chosen, frozenset(options.values()))


def _with_sizes(stages: list[KeyedStage], sizes: Mapping[str, int]) -> list[KeyedStage]:
    stages = [replace(one, size_option=options_reaching(one.stage, sizes).get(SIZE_OPTION)) for one in stages]
    for option, key_bits in sizes.items():
        resized = iter(with_size((one for one in stages if one.size_option == option), key_bits))
        stages = [next(resized) if one.size_option == option else one for one in stages]
    return stages


def _unused_keys(options: Options, stages: list[KeyedStage]) -> list[Key]:
    return [key for key in keys_in(options.key) if all(resolved.own_key != key for resolved in stages)]


def _check_keys_are_used(workload: Workload, options: Options, stages: list[KeyedStage]) -> None:
    unused = _unused_keys(options, stages)
    if not unused or (
        isinstance(options.key, KeySet) and options.key.in_one_file and len(unused) < len(options.key.keys)
    ):
        return
    key = unused[0]
    objections = (objection_to_key(resolved.stage, key) for resolved in stages if resolved.stage.key_from == "own")
    raise InputError(
        f"No stage of {workload.name} uses your {key.description}{under_settings(workload, options)}. "
        f"{next(filter(None, objections), 'Leave it out.')}"
    )


def _unused_chain(workload: Workload, options: Options, chain: Chain) -> InputError:
    stated = workload.setting_values(options.settings)
    one_link = stated | {stage.repeat: 1 for stage in workload.stages if stage.key_from == "chain" and stage.repeat}
    if not any(cases[0].key_from in _FROM_CHAIN for cases in _present(workload, one_link)):
        return InputError(f"No stage of {workload.name} uses the other party's certificates{_under(workload, stated)}.")
    cause = "has no signature above it that can be counted" if chain.links else "is self-signed"
    return InputError(
        f"The certificate of {chain.subject} {cause}, so {workload.name} has no chain to verify. "
        "Give it as the key, and not as the chain."
    )


def _check_names(workload: Workload, names: list[str], values: Values) -> None:
    under = _under(workload, values)
    if not 0 < len(names) <= MAX_STAGES:
        raise InputError(f"{workload.name} must have 1 to {MAX_STAGES} stages, but has {len(names)}{under}.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{workload.name} has two stages named {repeated!r}{under}.")


def _placing_settings(workload: Workload) -> set[str]:
    """Those that decide which stages there are."""
    return {name for stage in workload.stages for name in (*stage.when, *stage.unless, stage.repeat) if name}


def _under(workload: Workload, values: Values) -> str:
    """Only the settings that can be why a stage is absent, since a long list would bury the cause."""
    placing = _placing_settings(workload)
    stated = [
        f"{name}={as_typed(values[name])}"
        for name, setting in workload.settings.items()
        if name in placing and not (setting.is_minor and values[name] == setting.default)
    ]
    return f" with {', '.join(stated)}" if stated else ""

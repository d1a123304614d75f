"""The stages that a workload has under the user's settings, key and certificates."""

from collections.abc import Iterator, Mapping

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.keys import Chain, ChainLink, Key
from cyclescout.explorer.options import Options
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import SettingValue, Stage
from cyclescout.explorer.workloads.schema import MAX_STAGES, Workload
from cyclescout.explorer.workloads.settings import as_typed


def resolve_stages(workload: Workload, options: Options) -> list[Stage]:
    """Raises InputError for a setting, key or chain that does not suit the workload."""
    values = workload.setting_values(options.settings)
    chain = options.chain
    if chain:
        counted = len([link for link in chain.links if link.bits])
        values |= {stage.repeat: counted for stage in workload.stages if stage.key_from == "chain" and stage.repeat}
    present = [stage for stage in workload.stages if _applies(stage, values)]
    if chain and all(stage.key_from == "own" for stage in present):
        raise _unused_chain(workload, options, chain)

    refusals: list[InputError] = []
    stages: list[Stage] = []
    keyed_count = 0
    for stated in present:
        for stage, link in _copies(stated, values, chain):
            keyed = None
            if link:
                keyed = _with_key(stage, link.key) if link.key else _with_bits(stage, link.bits)
            elif chain and stated.key_from == "peer":
                keyed = _with_key(stage, _leaf_key(chain, stage))
            elif options.key and stated.key_from == "own":
                try:
                    keyed, keyed_count = _with_key(stage, options.key), keyed_count + 1
                except InputError as refusal:
                    # A handshake may have stages for a key and stages for a group.
                    refusals.append(refusal)
            stages.append(keyed or _with_bits(stage, options.bits))

    if options.key and not keyed_count:
        raise refusals[0] if refusals else InputError(f"No stage of {workload.name} uses your key{_under(values)}.")
    if options.key and keyed_count == len(stages) and options.bits not in (None, options.key.bits):
        raise InputError(
            f"The key has {options.key.bits} bits, not {options.bits}. Give the key or the size, not both."
        )
    _check_names(workload, [stage.name for stage in stages], values)
    return stages


def stage_named(workload: Workload, options: Options, name: str) -> Stage:
    stages = {stage.name: stage for stage in resolve_stages(workload, options)}
    if name not in stages:
        raise unknown_name("stage", name, stages)
    return stages[name]


def notes_on(workload: Workload, options: Options) -> tuple[str, ...]:
    """What the figures leave out or assume."""
    left_out = [f"Not counted: {workload.not_counted.rstrip('.')}."] if workload.not_counted else []
    if options.axes:
        used = {axis.name for stage in resolve_stages(workload, options) for axis in SPACES[stage.space].axes}
        left_out += [
            f"No stage here has the axis {name}, so it changes nothing." for name in options.axes if name not in used
        ]
    return (*left_out, *(options.chain.notes if options.chain else ()))


def _applies(stage: Stage, values: Mapping[str, SettingValue]) -> bool:
    wanted = all(values[name] in allowed for name, allowed in stage.wanted_values.items())
    return wanted and not any(values[name] == value for name, value in stage.unless.items())


def _copies(
    stated: Stage, values: Mapping[str, SettingValue], chain: Chain | None
) -> Iterator[tuple[Stage, ChainLink | None]]:
    """Each is an ordinary stage, with the settings that it takes written in."""
    fields = stated.model_dump(exclude={"when", "unless", "repeat", "takes"}) | {
        field: values[name] for field, name in stated.takes.items()
    }

    def copy(**changes: str) -> Stage:
        return validate(type(stated), fields | changes, f"Stage {stated.name}")

    if chain and stated.key_from == "chain":
        for number, link in enumerate((link for link in chain.links if link.bits), 1):
            description = f"Verify the signature of {link.issuer[:200]} on {link.subject[:200]}"
            yield copy(name=f"{stated.name}-{number}", description=description), link
    elif stated.repeat:
        for number in range(1, 1 + min(int(values[stated.repeat]), MAX_STAGES + 1)):
            yield copy(name=f"{stated.name}-{number}"), None
    else:
        yield copy(), None


def _with_key(stage: Stage, key: Key) -> Stage:
    return SPACES[stage.space].keyed(stage, key)


def _with_bits(stage: Stage, bits: int | None) -> Stage:
    return SPACES[stage.space].adjusted(stage, bits, None)


def _unused_chain(workload: Workload, options: Options, chain: Chain) -> InputError:
    stated = workload.setting_values(options.settings)
    one_link = stated | {stage.repeat: 1 for stage in workload.stages if stage.key_from == "chain" and stage.repeat}
    if all(stage.key_from == "own" for stage in workload.stages if _applies(stage, one_link)):
        return InputError(f"No stage of {workload.name} uses the other party's certificates{_under(stated)}.")
    cause = "has no RSA signature above it" if chain.links else "is self-signed"
    return InputError(
        f"The certificate of {chain.subject} {cause}, so {workload.name} has no chain to verify. "
        "Give it as the key, and not as the chain."
    )


def _leaf_key(chain: Chain, stage: Stage) -> Key:
    if chain.key is None:
        raise InputError(
            f"Stage {stage.name} needs the other party's RSA key, but the key of {chain.subject} is "
            f"{chain.algorithm}, which is not counted. Bring the chain of an RSA certificate."
        )
    return chain.key


def _check_names(workload: Workload, names: list[str], values: Mapping[str, SettingValue]) -> None:
    if not 0 < len(names) <= MAX_STAGES:
        raise InputError(f"{workload.name} must have 1 to {MAX_STAGES} stages, but has {len(names)}{_under(values)}.")
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{workload.name} has two stages named {repeated!r}{_under(values)}.")


def _under(values: Mapping[str, SettingValue]) -> str:
    stated = (f"{name}={as_typed(value)}" for name, value in values.items())
    return f" with {', '.join(stated)}" if values else ""

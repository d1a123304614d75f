"""What each stage computes with, and the check that all which the user gave is used."""

from dataclasses import dataclass

from cyclescout.common.errors import InputError
from cyclescout.explorer.options import Options
from cyclescout.explorer.workloads.keying import KeyedStage, Source, objection_to_key
from cyclescout.explorer.workloads.schema import SIZE_OPTION, Workload
from cyclescout.explorer.workloads.stages import keyed_stages, sizes_in, under_settings


@dataclass(frozen=True, slots=True)
class Input:
    stage: str
    parameter_set: str
    """Such as `rsa-2048`, `ffdhe2048`, `dh-2048` for any other group, `aes-128` or `sha256`."""
    source: Source
    """Where the stage's key or group comes from."""
    key_bits: int | None = None
    """None where the stage has no key, or each row has its own."""


def inputs_of(workload: Workload, options: Options) -> tuple[Input, ...]:
    """Raises InputError for a key, chain or size that is unused or contradicts another, so call it before any work."""
    stages = keyed_stages(workload, options)
    for option, bits in sizes_in(workload, options).items():
        _check_size(workload, options, option, bits, [keyed for keyed in stages if keyed.size_option == option])
    return tuple(map(_input, stages))


def _input(keyed: KeyedStage) -> Input:
    own = keyed.stage.parameter_set
    return Input(keyed.stage.name, own.name, keyed.source, own.key_bits or None)


def _check_size(workload: Workload, options: Options, option: str, bits: int, stages: list[KeyedStage]) -> None:
    sized = [keyed.stage for keyed in stages if keyed.source == "seed" and keyed.stage.parameter_set.key_bits]
    for key in (keyed.own_key for keyed in stages):
        # Beside a key the size may still choose the group, and the other way round.
        if key and key.bits != bits and (not sized or any(not objection_to_key(stage, key) for stage in sized)):
            raise InputError(
                f"The key has {key.bits} bits, not {bits}. Give your {key.description} or the size, not both."
            )
    given_bits = {keyed.stage.parameter_set.key_bits for keyed in stages if keyed.source != "seed"}
    if not sized and given_bits != {bits}:
        size = f"the key size of {bits} bits" if option == SIZE_OPTION else f"{option}={bits}"
        cause = ": the certificates give the sizes" if given_bits else under_settings(workload, options)
        raise InputError(f"No stage of {workload.name} uses {size}{cause}. Leave it out.")

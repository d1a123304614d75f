"""The space of Potlapally, Ravi, Raghunathan and Lakshminarayana: unpadded RSA over blocks of data."""

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, RsaPrivateKey
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.rsa_blocks.axes import AXES, CONVENTIONAL, configuration_of
from cyclescout.explorer.spaces.rsa_blocks.stage import RsaBlocksStage
from cyclescout.explorer.spaces.rsa_blocks.task import RsaBlocksTask
from cyclescout.explorer.spaces.space import Configuration, Parameters, Stage
from cyclescout.native.calls import Run
from cyclescout.native.library import PUBLIC_KEY

_SURVEY_BYTES = 65
"""The longest block, and a short one after it."""


class RsaBlocks:
    name = "rsa-blocks"
    description = "Unpadded RSA over blocks of data, with the choices of the paper on public-key exploration"
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = RsaBlocksStage
    default_key_bits = 1024
    part = PUBLIC_KEY

    def conflict(self, parameters: Parameters) -> None:
        return None

    def configuration(self, parameters: Parameters) -> Configuration:
        return configuration_of(parameters)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        modulus_bits, block_bits = _own(stage).modulus_bits, int(configuration.parameters["block_bits"])
        if block_bits >= modulus_bits:
            return f"{block_bits}-bit blocks do not fit under a {modulus_bits}-bit modulus"
        return None

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        fields = stage.model_dump()
        if key_bits is not None:
            fields["modulus_bits"] = key_bits
        if data is not None:
            fields |= {"data_bits": None, "data_text": None, "data_hex": data.hex()}
        return validate(RsaBlocksStage, fields, f"Stage {stage.name}")

    def keyed(self, stage: Stage, key: Key) -> Stage:
        raise _own_keys_only(stage)

    def task(self, stage: Stage, seed: int, private_key: RsaPrivateKey | None = None) -> RsaBlocksTask:
        if private_key:
            raise _own_keys_only(stage)
        return RsaBlocksTask(_own(stage), seed)

    def survey(self, key_bits: int, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        fields = {"name": "survey", "space": self.name, "operation": "public", "data_bits": 8 * _SURVEY_BYTES}
        stage = self.adjusted(validate(RsaBlocksStage, fields, "The survey"), key_bits, None)
        task = RsaBlocksTask(_own(stage), "calibration")
        every = {axis.name: [choice.value for choice in axis.choices] for axis in AXES}
        programs = {each.program: each for each in configurations(self, every | {"block_bits": [256, 512]})}
        return [task.run(each) for each in programs.values() if not self.objection(stage, each)]


def _own_keys_only(stage: Stage) -> InputError:
    return InputError(f"Stage {stage.name} uses seeded keys only. Choose their size, or take the workload `rsa`.")


def _own(stage: Stage) -> RsaBlocksStage:
    assert isinstance(stage, RsaBlocksStage)
    return stage

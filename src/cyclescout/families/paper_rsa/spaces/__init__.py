"""The space of Potlapally, Ravi, Raghunathan and Lakshminarayana: unpadded RSA over blocks of data."""

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import ChainLink, Key, PrivateKey
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage
from cyclescout.families.bignum.keys import RsaKeyShape
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.families.paper_rsa.spaces.axes import AXES, CONVENTIONAL, configuration_of
from cyclescout.families.paper_rsa.spaces.stage import RsaBlocksStage
from cyclescout.families.paper_rsa.spaces.task import RsaBlocksTask
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run

_SURVEY_BYTES = 65
"""The longest block, and a short one after it."""


class RsaBlocks(Space):
    name = "rsa-blocks"
    description = "Unpadded RSA over blocks of data, with the choices of the paper on public-key exploration"
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = RsaBlocksStage
    declared_sets = tuple(ParameterSet(f"rsa-{bits}", bits) for bits in (1024, 2048))
    build = PAPER_RSA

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

    def linked(self, stage: Stage, link: ChainLink) -> Stage:
        """It computes with its own keys, so it serves where only the size of the issuer's is known."""
        if not isinstance(link.signer, RsaKeyShape):
            raise _own_keys_only(stage)
        return self.adjusted(stage, link.signer.bits, None)

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> RsaBlocksTask:
        if private_key:
            raise _own_keys_only(stage)
        return RsaBlocksTask(_own(stage), seed)

    def sized(self, key_bits: int) -> ParameterSet:
        return self._survey_stage(key_bits).parameter_set

    def _survey_stage(self, key_bits: int) -> RsaBlocksStage:
        stage = RsaBlocksStage(name="survey", space=self.name, operation="public", data_bits=8 * _SURVEY_BYTES)
        return _own(self.adjusted(stage, key_bits, None))

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        stage = self._survey_stage(parameter_set.key_bits)
        task = RsaBlocksTask(stage, "calibration")
        every = {axis.name: [choice.value for choice in axis.choices] for axis in AXES}
        programs = {listed.program: listed for listed in configurations(self, every | {"block_bits": [256, 512]})}
        return [task.run(program) for program in programs.values() if not self.objection(stage, program)]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        from cyclescout.families.paper_rsa.stimuli import recipes

        return recipes()


SPACES = (RsaBlocks(),)


def _own_keys_only(stage: Stage) -> InputError:
    return InputError(f"Stage {stage.name} uses seeded keys only. Choose their size, or take the workload `rsa`.")


def _own(stage: Stage) -> RsaBlocksStage:
    assert isinstance(stage, RsaBlocksStage)
    return stage

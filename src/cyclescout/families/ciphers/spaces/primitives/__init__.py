"""Each cipher and each hash is a space, made from its declaration in the library."""

from itertools import product
from random import Random

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, PrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage
from cyclescout.families.ciphers.spaces.primitives.stage import SymmetricStage, key_refusal, set_of
from cyclescout.families.ciphers.spaces.primitives.task import SymmetricTask
from cyclescout.families.ciphers.spaces.primitives.variants import (
    axis_of,
    conflict_in,
    conventional_of,
    name_of,
    variant_of,
)
from cyclescout.families.ciphers.stimuli import recipes
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run

_SURVEY_BYTES = 208
"""Whole blocks of any cipher, but no whole number of batches."""
_SURVEY_STREAMS = range(1, 17)
_COMMON_KEY_BITS = (128, 192, 256)


class SymmetricSpace(Space):
    stage_type = SymmetricStage

    def __init__(self, primitive: AnyPrimitive) -> None:
        self.primitive = primitive
        self.name = primitive.name
        self.description = f"The implementations of {primitive.title}, with key set-up"
        self.axes = tuple(map(axis_of, primitive.options))
        self.conventional = conventional_of(primitive)
        usual = (primitive.default_key_bits, *(bits for bits in _COMMON_KEY_BITS if bits in primitive.key_bits))
        self.declared_sets = tuple(set_of(self.name, bits) for bits in dict.fromkeys(usual))
        self.build = primitive.build

    def conflict(self, parameters: Parameters) -> str | None:
        return conflict_in(self.primitive, parameters)

    def configuration(self, parameters: Parameters) -> Configuration:
        config = "-".join((self.name, *name_of(self.primitive.options, parameters)))
        needs = variant_of(self.primitive, parameters).needs
        return Configuration(config, {axis.name: parameters[axis.name] for axis in self.axes}, config, needs)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        own, variant = _own(stage), variant_of(self.primitive, configuration.parameters)
        return self.primitive.objection(variant, own.chosen_mode, own.decrypting, own.streams)

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        own, fields = _own(stage), stage.model_dump()
        if key_bits is not None and own.takes_key:
            fields["key_bits"] = key_bits
        if data is not None:
            fields |= {"data_hex": data.hex(), "message_bytes": len(data) // own.streams}
        return validate(SymmetricStage, fields, f"Stage {stage.name}")

    def keyed(self, stage: Stage, key: Key) -> Stage:
        raise InputError(f"Stage {stage.name} runs {self.primitive.title}, which takes no key or group of yours.")

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> SymmetricTask:
        return SymmetricTask(_own(stage), seed)

    def sized(self, key_bits: int) -> ParameterSet:
        if key_bits and key_bits not in self.primitive.key_bits:
            raise InputError(f"{key_refusal(self.primitive, key_bits, self.primitive.key_bits)}.")
        return set_of(self.name, key_bits)

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        key_bits = parameter_set.key_bits
        primitive, random, runs = self.primitive, Random("survey"), []
        directions = (False, True) if primitive.work == "cipher" else (False,)
        offered = [variant for variant in primitive.variants if variant.needs <= capabilities]
        for variant, mode, decrypting in product(offered, primitive.modes, directions):
            stage = self.adjusted(SymmetricStage(name="survey", space=self.name, mode=mode), key_bits or None, None)
            streams = next(
                count for count in _SURVEY_STREAMS if not primitive.objection(variant, mode, decrypting, count)
            )
            message = primitive.random_message(random, mode, _own(stage).chosen_key_bits // 8, _SURVEY_BYTES, streams)
            runs.append(primitive.run(variant, primitive.to_decrypt(message) if decrypting else message))
        return runs

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(self.build, capabilities)


def _own(stage: Stage) -> SymmetricStage:
    assert isinstance(stage, SymmetricStage)
    return stage

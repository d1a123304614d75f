"""Today's public-key operations: whole-modulus RSA, and exponentiation in a group, with their protections."""

from typing import Any

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, PrivateKey
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage
from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.keys import ModularKey, RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.families.bignum.spaces.axes import AXES, CONVENTIONAL, configuration_of, conflict
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.bignum.spaces.survey import survey_runs
from cyclescout.families.bignum.spaces.task import ModernTask
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run


class Modern(Space):
    name = "modern"
    description = "RSA and Diffie-Hellman as they are used today, with the protections that private keys need"
    build = MODERN
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = ModernStage
    declared_sets = tuple(ParameterSet(f"rsa-{bits}", bits) for bits in (2048, 1024, 3072, 4096))

    def conflict(self, parameters: Parameters) -> str | None:
        return conflict(parameters)

    def configuration(self, parameters: Parameters) -> Configuration:
        return configuration_of(parameters)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        for name, value in stage.fixed_parameters.items():
            if configuration.parameters[name] != value:
                reason = "its key is not known beforehand" if name == "constants" else "it has no RSA private key"
                return f"{reason}, so {name} must be {value}"
        return None

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        changes: dict[str, Any] = {} if data is None else {"input_hex": data.hex()}
        if key_bits is not None and key_bits != (key := _own(stage).own_key).bits:
            changes |= {"bits": key_bits, "key": None}
            if isinstance(key, RsaPublicKey | RsaKeyShape):
                changes["public_exponent"] = key.exponent
        return stage.changed(**changes)

    def keyed(self, stage: Stage, key: Key) -> Stage:
        if not isinstance(key, ModularKey):
            raise InputError(f"Stage {stage.name} takes an RSA key or a Diffie-Hellman group.")
        # One's own certificate tells all that the cost of its private key depends on, if the primes are balanced.
        if _own(stage).operation == "private" and isinstance(key, RsaPublicKey):
            key = RsaKeyShape.balanced(key.bits, key.exponent)
        return stage.changed(key=key, bits=key.bits)

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> ModernTask:
        stage = self.keyed(stage, private_key.shape) if private_key else stage
        assert isinstance(private_key, RsaPrivateKey | None)
        return ModernTask(_own(stage), seed, private_key)

    def sized(self, key_bits: int) -> ParameterSet:
        stage = ModernStage(name="survey", space=self.name, operation="private")
        return stage.changed(bits=key_bits).parameter_set

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        multipliers = configurations(self, {name: [CONVENTIONAL[name]] for name in ("exponentiation", "crt", "check")})
        return survey_runs(parameter_set.key_bits, [listed for listed in multipliers if listed.needs <= capabilities])

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        from cyclescout.families.bignum.stimuli import recipes

        return recipes()


SPACES = (Modern(),)


def _own(stage: Stage) -> ModernStage:
    assert isinstance(stage, ModernStage)
    return stage

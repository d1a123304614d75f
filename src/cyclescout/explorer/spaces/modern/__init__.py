"""Today's public-key operations: whole-modulus RSA, and exponentiation in a group, with their protections."""

from typing import Any

from cyclescout.common.documents import validate
from cyclescout.explorer.keys import Key, RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.modern.axes import AXES, CONVENTIONAL, configuration_of, conflict
from cyclescout.explorer.spaces.modern.stage import ModernStage
from cyclescout.explorer.spaces.modern.survey import survey_runs
from cyclescout.explorer.spaces.modern.task import ModernTask
from cyclescout.explorer.spaces.space import Configuration, Parameters, Stage
from cyclescout.native.calls import Run
from cyclescout.native.library import MODERN


class Modern:
    name = "modern"
    description = "RSA and Diffie-Hellman as they are used today, with the protections that private keys need"
    part = MODERN
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = ModernStage
    default_key_bits = 2048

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
        return _changed(stage, changes)

    def keyed(self, stage: Stage, key: Key) -> Stage:
        # One's own certificate tells all that the cost of its private key depends on, if the primes are balanced.
        if _own(stage).operation == "private" and isinstance(key, RsaPublicKey):
            key = RsaKeyShape.balanced(key.bits, key.exponent)
        return _changed(stage, {"key": key, "bits": key.bits})

    def task(self, stage: Stage, seed: int, private_key: RsaPrivateKey | None = None) -> ModernTask:
        return ModernTask(_own(self.keyed(stage, private_key.shape) if private_key else stage), seed, private_key)

    def survey(self, key_bits: int, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        stage = _changed(ModernStage(name="survey", space=self.name, operation="private"), {"bits": key_bits})
        multipliers = configurations(self, {name: [CONVENTIONAL[name]] for name in ("exponentiation", "crt", "check")})
        return survey_runs(stage.bits, [each for each in multipliers if each.needs <= capabilities])


def _own(stage: Stage) -> ModernStage:
    assert isinstance(stage, ModernStage)
    return stage


def _changed(stage: Stage, changes: dict[str, Any]) -> ModernStage:
    return validate(ModernStage, stage.model_dump() | changes, f"Stage {stage.name}")

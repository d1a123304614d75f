"""One space for each curve, so that all its operations share a build, a calibration and a board's bench."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import ChainLink, Key, PrivateKey
from cyclescout.explorer.keys.named import NamedPrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.curves import CURVES, ED25519, X25519, Curve
from cyclescout.families.curves.fields import variants_of
from cyclescout.families.curves.programs import Program
from cyclescout.families.curves.spaces.axes import NONE, axes_of, configuration_of, conflict, objection
from cyclescout.families.curves.spaces.stage import CurveStage
from cyclescout.families.curves.spaces.task import CurveTask
from cyclescout.families.curves.stimuli import recipes, small_program
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run

_SURVEYED_BYTES = 130
"""Of a message that is longer than what the first block of its hash has room for."""
_DESCRIPTIONS = {
    "x25519": "Key agreement with X25519",
    "ed25519": "Signatures with Ed25519",
    "p256": "ECDH and ECDSA on P-256",
    "p384": "ECDH and ECDSA on P-384",
}


class CurveSpace(Space):
    stage_type = CurveStage

    def __init__(self, curve: Curve) -> None:
        self.curve, self.name, self.description = curve, curve.name, _DESCRIPTIONS[curve.name]
        self.build, self.axes = curve.build, axes_of(curve)
        usual: Parameters = {"field": "unrolled", "inversion": "power", "window": 4}
        self.conventional = {axis.name: usual.get(axis.name, NONE) for axis in self.axes}

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> CurveTask:
        assert isinstance(stage, CurveStage)
        return CurveTask(stage, seed, private_key.secret if isinstance(private_key, NamedPrivateKey) else None)

    def conflict(self, parameters: Parameters) -> str | None:
        return conflict({axis.name: parameters[axis.name] for axis in self.axes if axis.name in parameters})

    def configuration(self, parameters: Parameters) -> Configuration:
        return configuration_of(self.curve, {axis.name: parameters[axis.name] for axis in self.axes})

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        assert isinstance(stage, CurveStage)
        return objection(self.curve, stage.operation, configuration.parameters, fixed_key=stage.fixed_key)

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        assert isinstance(stage, CurveStage)
        if data is None:
            return stage
        if stage.operation == "generate":
            raise InputError(f"Stage {stage.name} makes a public key from the private one, and takes no input.")
        lengths = {} if stage.operation == "agree" else {self._length_key: len(data)}
        return stage.changed(data_hex=data.hex(), **lengths)

    def keyed(self, stage: Stage, key: Key) -> Stage:
        """No cost depends on a key's value, so the stage stays as it is."""
        if getattr(key, "parameter_set", None) != self.name:
            raise InputError(f"Stage {stage.name} takes a key of {self.curve.keys.title}, not a {key.description}.")
        return stage

    def linked(self, stage: Stage, link: ChainLink) -> Stage:
        stage, length = super().linked(stage, link), link.signed_bytes
        if self.curve is not ED25519:
            name = (link.hash or "").replace("-", "_")
            length = hashlib.new(name).digest_size if name in hashlib.algorithms_guaranteed else None
        return stage.changed(**{self._length_key: length}) if length else stage

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        random, length = Random("survey"), _SURVEYED_BYTES if self.curve is ED25519 else 0
        cases = {operation: Case.drawn(self.curve, operation, random, length) for operation in self.curve.operations}
        return [cases[program.operation].run(program) for program in self._surveyed(capabilities)]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(self.curve, capabilities)

    @property
    def _length_key(self) -> str:
        return "message_bytes" if self.curve is ED25519 else "digest_bytes"

    def _surveyed(self, capabilities: frozenset[str]) -> Iterator[Program]:
        curve = self.curve
        fields = [variant for variant in variants_of(curve.group.prime).values() if variant.needs <= capabilities]
        for field in fields:
            yield from (small_program(curve, operation, field, "power") for operation in curve.operations)
            yield small_program(curve, curve.operations[0], field)
        if curve is X25519:
            yield replace(small_program(curve, "generate", fields[-1]), comb=None)
            return
        signing = small_program(curve, "sign", fields[-1])
        hashes = (variant for variant in curve.hash_variants.values() if variant.needs <= capabilities)
        yield from (replace(signing, hashing=variant) for variant in hashes)
        yield replace(small_program(curve, "verify", fields[-1]), comb=signing.comb, window=0, base_window=0)


SPACES = tuple(map(CurveSpace, CURVES.values()))

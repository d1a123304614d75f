"""The ways to compute ML-KEM."""

from collections.abc import Sequence
from typing import get_args

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import PrivateKey
from cyclescout.explorer.keys.named import NamedKeyShape, NamedPrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Stage
from cyclescout.families.lattices.keccak import KECCAK_AXIS
from cyclescout.families.lattices.kem.stimuli import recipes
from cyclescout.families.lattices.kem.tables import KEM_BUILD, Operation
from cyclescout.families.lattices.kem.task import KemStage, KemTask
from cyclescout.families.lattices.variants import LatticeSpace, layers_axis, reduction_axis
from cyclescout.macromodels.recipe import Recipes

_MATRIX = Axis(
    "matrix",
    "Matrix",
    "How much of the public matrix, and of the secret vector, stands in RAM. The rest is made when it is needed.",
    (
        Choice("stored", "Stored in flash, with a fixed key"),
        Choice("rows", "A row at a time"),
        Choice("streamed", "On the fly"),
        Choice("least", "On the fly, and the vector transformed again for each row"),
    ),
)


class MlKem(LatticeSpace):
    name = "ml-kem"
    title = "ML-KEM"
    description = "Post-quantum key encapsulation: ML-KEM-512, 768 and 1024"
    build = KEM_BUILD
    axes = (KECCAK_AXIS, reduction_axis(), layers_axis(4), _MATRIX)
    stage_type = KemStage

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> KemTask:
        assert isinstance(stage, KemStage)
        secret = private_key.secret if isinstance(private_key, NamedPrivateKey) else None
        if secret and stage.operation == "generate" and len(secret) == stage.scheme.private_bytes:
            raise InputError(f"Stage {stage.name} makes a key from its seed, and your key file holds no seed.")
        return KemTask(stage, seed, secret)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        assert isinstance(stage, KemStage)
        if configuration.parameters["matrix"] == "stored" and (not stage.fixed_key or stage.operation == "generate"):
            return "the matrix is stored only for a fixed key"
        return None

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        assert isinstance(stage, KemStage)
        if data is None or stage.operation == "generate":
            return super().adjusted(stage, key_bits, data)
        named = NamedKeyShape(parameter_set=stage.scheme.name).named_set
        is_key = stage.operation == "encapsulate"
        what, length = ("key", named.public_bytes) if is_key else ("ciphertext", stage.scheme.ciphertext_bytes)
        if len(data) != length:
            raise InputError(f"A {what} of {named.title} has {length:,} bytes, but the input has {len(data):,}.")
        if is_key and not named.is_valid(data):
            raise InputError(f"The input is no key of {named.title}: one of its coefficients is not below 3329.")
        return stage.model_copy(update={"peer_value": data})

    def survey_stages(self, parameter_set: ParameterSet) -> Sequence[Stage]:
        stage = KemStage(name="survey", space=self.name, checks_key=True)
        operations = (stage.model_copy(update={"operation": operation}) for operation in get_args(Operation))
        return [*operations, *(stage.model_copy(update={"level": level}) for level in (512, 1024))]

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(capabilities)

"""The ways to compute ML-DSA."""

from collections.abc import Sequence

from cyclescout.explorer.keys import ChainLink, PrivateKey
from cyclescout.explorer.keys.named import NamedPrivateKey
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Stage
from cyclescout.families.lattices.dsa.stimuli import recipes
from cyclescout.families.lattices.dsa.tables import (
    DSA_BUILD,
)
from cyclescout.families.lattices.dsa.task import DsaStage, DsaTask, SignTask, VerifyTask
from cyclescout.families.lattices.keccak import KECCAK_AXIS
from cyclescout.families.lattices.variants import LatticeSpace, Variant, layers_axis, reduction_axis
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run

_MATRIX = Axis(
    "matrix",
    "Matrix",
    "How much of the public matrix is kept. A signer uses it in every round, and a verifier once.",
    (
        Choice("stored", "Stored: in RAM to sign, in flash to verify with a fixed key"),
        Choice("rows", "A row at a time"),
        Choice("streamed", "On the fly"),
        Choice("least", "On the fly, and the vectors transformed again for each row"),
    ),
)
_SURVEY_SEED = -1


class MlDsa(LatticeSpace):
    name = "ml-dsa"
    title = "ML-DSA"
    description = "Post-quantum signatures: ML-DSA-44, 65 and 87"
    build = DSA_BUILD
    axes = (KECCAK_AXIS, reduction_axis(Choice("short", "Barrett's, without long products")), layers_axis(3), _MATRIX)
    stage_type = DsaStage

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> DsaTask:
        assert isinstance(stage, DsaStage)
        secret = private_key.secret if isinstance(private_key, NamedPrivateKey) else None
        return (SignTask if stage.operation == "sign" else VerifyTask)(stage, seed, secret)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        assert isinstance(stage, DsaStage)
        matrix = configuration.parameters["matrix"]
        if stage.operation == "sign":
            return None if matrix in ("stored", "streamed") else "a signer's matrix is stored or streamed"
        return (
            "a verifier stores the matrix only for a fixed key" if matrix == "stored" and not stage.fixed_key else None
        )

    def linked(self, stage: Stage, link: ChainLink) -> Stage:
        """It hashes all that is signed itself."""
        keyed = super().linked(stage, link)
        return keyed if link.signed_bytes is None else keyed.changed(message_bytes=link.signed_bytes)

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        return stage if data is None else stage.changed(message_bytes=len(data), message=data.hex())

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> Sequence[Run]:
        """Few runs are large, so that the whole operations that a bench picks fit a small board."""
        offered = [row for row in all_configurations(self) if row.needs <= capabilities]
        plain = [row for row in offered if (Variant.of(row).keccak, Variant.of(row).ntt_layers) == ("lanes", 2)]
        stored, by_row = ([row for row in plain if Variant.of(row).matrix == kept] for kept in ("stored", "rows"))
        small = [row for row in offered if Variant.of(row).matrix != "stored"]
        streamed = [row for row in small if Variant.of(row).matrix == "streamed"]
        wanted = (
            ("verify", 44, stored[:1] + small),
            ("sign", 44, stored + streamed),
            ("sign", 65, stored[:1]),
            ("verify", 65, by_row),
            ("verify", 87, by_row),
        )
        runs: list[Run] = []
        stage = DsaStage(name="survey", space=self.name)
        for operation, level, rows in wanted:
            runs += map(self.task(stage.changed(operation=operation, level=level), _SURVEY_SEED).run, rows)
        return runs

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(capabilities)

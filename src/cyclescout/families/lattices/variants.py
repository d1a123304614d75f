"""What the spaces of both schemes share: the form of their axes, their keys, and one calibration for all levels."""

from dataclasses import dataclass, replace
from pathlib import Path

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key
from cyclescout.explorer.keys.named import NamedKeyShape, NamedPublicKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Space, Stage
from cyclescout.families.lattices.keccak import FORMS, KECCAK
from cyclescout.native.library import Folder

C_ROOT = Path(__file__).with_name("c")
LATTICE = Folder(C_ROOT, "lattice", (KECCAK,))
DSP = "dsp"
"""The reduction that stands for the assembly kernels, and the capability that they need."""
_DSP_LAYERS = 2


@dataclass(frozen=True)
class Variant:
    """A configuration's values, by the names of its axes."""

    keccak: str
    ntt_reduction: str
    ntt_layers: int
    matrix: str

    @classmethod
    def of(cls, configuration: Configuration) -> "Variant":
        keccak, reduction, layers, matrix = configuration.parameters.values()
        return cls(str(keccak), str(reduction), int(layers), str(matrix))

    def transform(self, prefix: str, direction: str) -> str:
        return f"{prefix}_{direction}_{self.ntt_reduction}{'' if self.is_assembly else self.ntt_layers}"

    @property
    def is_assembly(self) -> bool:
        return self.ntt_reduction == DSP


def reduction_axis(*more: Choice) -> Axis:
    choices = (Choice("montgomery", "Montgomery's"), Choice("barrett", "Barrett's"), Choice("plantard", "Plantard's"))
    description = "How the number-theoretic transform reduces its products."
    assembly = Choice(DSP, "Assembly for Arm's DSP extension")
    return Axis("ntt_reduction", "Reduction", description, (*choices, *more, assembly))


def layers_axis(most: int) -> Axis:
    merged = (Choice(layers, f"Up to {layers} layers a pass") for layers in range(2, most + 1))
    description = "A pass that takes several layers of the transform loads and stores less, but needs more registers."
    return Axis("ntt_layers", "Merged layers", description, (Choice(1, "One layer a pass"), *merged))


class LatticeSpace(Space):
    title: str

    def __init__(self) -> None:
        self.conventional = {"keccak": "lanes", "ntt_reduction": "montgomery", "ntt_layers": 1, "matrix": "rows"}

    def conflict(self, parameters: Parameters) -> str | None:
        if parameters.get("ntt_reduction") == DSP and parameters.get("ntt_layers", _DSP_LAYERS) != _DSP_LAYERS:
            return f"the assembly merges {_DSP_LAYERS} layers"
        return None

    def configuration(self, parameters: Parameters) -> Configuration:
        needs = FORMS[str(parameters["keccak"])].needs | ({DSP} if parameters["ntt_reduction"] == DSP else set())
        return replace(super().configuration(parameters), needs=needs)

    def calibrated_set(self, stage: Stage) -> ParameterSet:
        """No routine has a size, so one calibration serves every level."""
        return self.parameter_set()

    def keyed(self, stage: Stage, key: Key) -> Stage:
        """All keys of a level cost about the same, so that is all that a stage keeps of one."""
        if not isinstance(key, NamedPublicKey | NamedKeyShape) or key.kind != self.name:
            raise InputError(f"Stage {stage.name} takes a key of {self.title}, not a {key.description}.")
        return stage.model_copy(update={"level": int(key.parameter_set.rpartition("-")[2])})

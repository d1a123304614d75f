"""What a stage asks of a library: calls of the operations in `drivers/driver.h`, with operands and answers.

A module here, named after a family, turns that family's stages into steps.
"""

from importlib import import_module
from importlib.util import find_spec
from random import Random

from cyclescout.explorer.registry import family_of
from cyclescout.explorer.spaces.space import Parameters, Stage
from cyclescout.families.libraries.operations.step import Step


def steps_of(stage: Stage, winner: Parameters, seed: int) -> list[Step]:
    """None for a stage that no driver can be asked. Our winner says what the stage leaves open, such as the suite."""
    module = f"{__name__}.{family_of(stage.space).package.rpartition('.')[2]}"
    # Stages that are alike get the same operands, so they are simulated once.
    return list(import_module(module).steps_of(stage, winner, Random(f"library {seed}"))) if find_spec(module) else []

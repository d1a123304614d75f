"""How to call each routine, so that a meter can time it."""

from cyclescout.families.bignum.stimuli import blocks, kernels, mp, pk, rings
from cyclescout.macromodels.recipe import Recipes


def recipes() -> Recipes:
    modules = mp, kernels, blocks, rings, pk
    return {routine: recipe for module in modules for routine, recipe in module.recipes().items()}

"""How to call each routine, so that a meter can time it."""

from cyclescout.families.bignum.stimuli import mp
from cyclescout.families.paper_rsa.stimuli import caches, modmul, rsa
from cyclescout.macromodels.recipe import Recipes


def recipes() -> Recipes:
    return {routine: recipe for module in (mp, caches, modmul, rsa) for routine, recipe in module.recipes().items()}

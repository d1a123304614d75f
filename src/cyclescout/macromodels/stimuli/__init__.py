"""How to call each routine with given sizes and fresh operands, so that a meter can time it."""

from functools import cache

from cyclescout.macromodels.stimuli import caches, kernels, modmul, mp, pk, rings, rsa
from cyclescout.macromodels.stimuli.recipe import Recipe
from cyclescout.native.library import Part

__all__ = ["Recipe", "recipes"]


@cache
def recipes(part: Part, capabilities: frozenset[str] = frozenset()) -> dict[str, Recipe]:
    """By routine."""
    if part.symmetric:
        from cyclescout.macromodels.stimuli import symmetric

        return symmetric.recipes(part, capabilities)
    modules = (mp, caches, modmul, rsa, kernels, rings, pk)
    return {routine: recipe for module in modules for routine, recipe in module.recipes().items()}

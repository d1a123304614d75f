"""How to call each routine with given sizes and fresh operands, so that a meter can time it."""

from functools import cache

from cyclescout.macromodels.stimuli import caches, modmul, mp, rsa
from cyclescout.macromodels.stimuli.recipe import Recipe

__all__ = ["Recipe", "recipes"]


@cache
def recipes() -> dict[str, Recipe]:
    """By routine."""
    return mp.recipes() | caches.recipes() | modmul.recipes() | rsa.recipes()

"""How to call a routine with given sizes and fresh operands, so that a meter can time it. Each family has its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from random import Random

from cyclescout.native.calls import Argument, Call, Run


def _all_positive(**sizes: int) -> bool:
    return all(sizes.values())


@dataclass(frozen=True)
class Recipe:
    make: Callable[..., Run]
    """From the routine's name, a source of randomness and the routine's sizes, by their names."""
    accepts: Callable[..., bool] = _all_positive
    is_steady: bool = False
    """Where it declares no sizes and no events, its own cycles hardly vary, so a few calls are enough."""


def varied(arguments: Callable[[Random], tuple[Argument, ...]]) -> Recipe:
    """For a routine of fixed size whose cycles follow its arguments."""
    return Recipe(lambda routine, random: Run(Call(routine, arguments(random))))


def steady(arguments: Callable[[Random], tuple[Argument, ...]]) -> Recipe:
    """For a routine of fixed size, such as a field's product: it needs only fresh arguments."""
    return replace(varied(arguments), is_steady=True)


Recipes = Mapping[str, Recipe]
"""By routine."""

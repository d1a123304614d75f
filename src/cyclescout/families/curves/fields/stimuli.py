"""Recipes for the routines of the field layer."""

from dataclasses import replace
from functools import partial
from random import Random

from cyclescout.families.curves.fields.moduli import P256, P256_ORDER, P384, WORD_BITS, Modulus
from cyclescout.families.curves.fields.variants import Variant, variants_of
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Buffer, Call, Constant, Run

_MOST_COORDINATES = 4


def _operation(variant: Variant, routine: str, random: Random, n: int | None = None, count: int | None = None) -> Run:
    if n:
        bits = WORD_BITS * n
        variant = replace(variant, modulus=Modulus("any", random.getrandbits(bits) | 1 << bits - 1 | 1))

    def point() -> Buffer:
        content = variant.encode(*(random.randrange(variant.modulus.value) for _ in range(_MOST_COORDINATES)))
        return Buffer(len(content), content)

    return Run(Call(routine, (point(), point(), count or point(), variant.table())))


def _interpret(variant: Variant, routine: str, random: Random, count: int) -> Run:
    """Each step adds the first two operands into the result. See field/interpreter.h."""
    step = list(variant.table().fields).index("add") << 12 | 0x840
    arguments = _operation(variant, routine, random).call.arguments
    return Run(Call(routine, (*arguments, Constant(step.to_bytes(2, "little") * count), count)))


def _select(routine: str, random: Random, words: int) -> Run:
    r, a, b = (Buffer(4 * words, random.randbytes(4 * words)) for _ in range(3))
    return Run(Call(routine, (r, a, b, random.choice((0, 2**WORD_BITS - 1)), words)))


def field_recipes(modulus: Modulus, capabilities: frozenset[str]) -> dict[str, Recipe]:
    """For all that the prime's variants and the orders' run on such a target."""
    recipes = {"cs_field_select": Recipe(_select)}
    if modulus in (P256, P384):
        recipes[f"cs_{modulus.name}_interpret"] = Recipe(partial(_interpret, variants_of(modulus)["looped"]))
    # Of the variants that share a routine the last one times it, as the later ones are the quicker to simulate.
    for variant in (*variants_of(P256_ORDER).values(), *variants_of(modulus).values()):
        if variant.needs <= capabilities:
            recipes |= dict.fromkeys(variant.routines.values(), Recipe(partial(_operation, variant), is_steady=True))
    return recipes

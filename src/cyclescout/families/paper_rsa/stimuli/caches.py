"""Recipes for the hash table."""

from random import Random

from cyclescout.families.bignum.stimuli.operands import STRUCT_BYTES, number
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.paper_rsa.tables.multipliers import CACHE_SLOTS, cache_limbs
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Buffer, Call, Run


def _hash(routine: str, random: Random, n: int) -> Run:
    return Run(Call(routine, (constant_limbs(number(random, n), n), n)))


def _open_call(head: int, tail: int) -> Call:
    return Call("cs_cache_open", (Buffer(STRUCT_BYTES), writable_limbs(cache_limbs(head + tail, 1)), head, tail, 1))


def _open(routine: str, random: Random) -> Run:
    return Run(_open_call(random.randint(1, 4), random.randint(0, 4)))


def _find(routine: str, random: Random) -> Run:
    n = random.randint(1, 4)
    opening, found = _open_call(n, random.choice((0, n))), Buffer(8)

    def find() -> Call:
        key = constant_limbs(number(random, n), n)
        return Call(routine, (opening.arguments[0], key, key, found))

    earlier = [find() for _ in range(random.randint(1, CACHE_SLOTS * 3 // 2))]
    return Run(random.choice(earlier) if random.random() < 0.3 else find(), (opening, *earlier))


def recipes() -> dict[str, Recipe]:
    return {"cs_cache_hash": Recipe(_hash), "cs_cache_open": Recipe(_open), "cs_cache_find": Recipe(_find)}

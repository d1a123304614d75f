"""Recipes for the generated kernels. Each run checks its result."""

from collections.abc import Callable
from functools import partial
from random import Random

from cyclescout.families.bignum.stimuli.kernels import multiples_of
from cyclescout.families.bignum.stimuli.operands import LIMB, checked_run, number
from cyclescout.families.bignum.stimuli.rings import OpenRing
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS, KERNELS, Kernel
from cyclescout.families.bignum.tables.ring_methods import BLOCKS, ring_method
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Argument, Run

_BLOCK = LIMB**BLOCK_LIMBS
_WHOLE_BLOCKS = multiples_of(BLOCK_LIMBS)


def _quotient(t: int, m: int, radix: int) -> int:
    return -t * pow(m, -1, radix) % radix


def _montgomery_product(a: int, b: int, m: int, radix: int) -> int:
    reduced = (a * b + _quotient(a * b, m, radix) * m) // radix
    return reduced - m if reduced >= radix else reduced


def _modulus(m: int, n: int = BLOCK_LIMBS) -> tuple[Argument, int]:
    return constant_limbs(m, n), _quotient(1, m, LIMB)


def _product(routine: str, random: Random) -> Run:
    factors = [number(random, BLOCK_LIMBS) for _ in range(1 if routine.endswith("square") else 2)]
    t, operands = writable_limbs(2 * BLOCK_LIMBS), (constant_limbs(factor, BLOCK_LIMBS) for factor in factors)
    return checked_run(routine, (t, *operands), t, factors[0] * factors[-1])


def _reduce(routine: str, random: Random, n: int = BLOCK_LIMBS) -> Run:
    value, m = number(random, 2 * n), number(random, n) | 1
    t, q, (limbs, inverse) = writable_limbs(2 * n, value), _quotient(value, m, LIMB**n), _modulus(m, n)
    arguments = (t, limbs, inverse) if routine.endswith("block_reduce") else (t, limbs, n, inverse)
    return checked_run(routine, arguments, t, value + q * m + q)


def _montgomery(routine: str, random: Random) -> Run:
    a, b, m = (number(random, BLOCK_LIMBS) | 1 for _ in range(3))
    r, b = writable_limbs(BLOCK_LIMBS, a), a if routine.endswith("square") else b
    arguments = (r, r, *_modulus(m), constant_limbs(b, BLOCK_LIMBS))
    return checked_run(routine, arguments, r, _montgomery_product(a, b, m, _BLOCK))


def _accumulate(routine: str, random: Random) -> Run:
    first, second, carry = number(random, BLOCK_LIMBS), number(random, BLOCK_LIMBS), random.randrange(4)
    t = writable_limbs(BLOCK_LIMBS, first)
    return checked_run(routine, (t, constant_limbs(second, BLOCK_LIMBS), carry), t, first + second + carry)


def _add_row(routine: str, random: Random, n: int, times: int) -> Run:
    value, x, a = number(random, n + BLOCK_LIMBS), number(random, BLOCK_LIMBS), number(random, n)
    t = writable_limbs(n + BLOCK_LIMBS, value)
    arguments = (t, constant_limbs(x, BLOCK_LIMBS), constant_limbs(a, n), n, times, 0, 0)
    return checked_run(routine, arguments, t, value + times * x * a)


def _multiply(kernel: Kernel, routine: str, random: Random, n: int = 0) -> Run:
    """Without `n`, a few are long, as that branch costs its caller little and the simulator much."""
    n = n or BLOCK_LIMBS * (2 if random.random() < 0.15 else 1)
    ring = OpenRing.drawn(random, ring_method(kernel, BLOCKS, squares=True), n)
    a, b = number(random, n), number(random, n)
    r, squares = writable_limbs(n, a), random.random() < 0.6
    arguments = (r, r, r if squares else constant_limbs(b, n), ring.struct, writable_limbs(2 * n))
    expected = _montgomery_product(a, a if squares else b, ring.modulus.value, LIMB**n)
    return checked_run(routine, arguments, r, expected, (ring.opening,))


def recipes() -> dict[str, Recipe]:
    steady: dict[str, Callable[..., Run]] = {
        "block_product": _product,
        "block_square": _product,
        "block_reduce": _reduce,
        "montgomery_product": _montgomery,
        "montgomery_square": _montgomery,
        "accumulate": _accumulate,
    }
    found: dict[str, Recipe] = {}
    for kernel in (kernel for kernel in KERNELS if kernel.is_generated):
        own = {name: Recipe(make, is_steady=True) for name, make in steady.items()} | {
            "add_row": Recipe(_add_row, lambda n, times: _WHOLE_BLOCKS(n=n) and times > 0),
            "reduce": Recipe(_reduce, _WHOLE_BLOCKS),
            "long_multiply": Recipe(partial(_multiply, kernel), lambda n: _WHOLE_BLOCKS(n=n) and n > BLOCK_LIMBS),
            "multiply": Recipe(partial(_multiply, kernel)),
        }
        found |= {kernel.routine(name): recipe for name, recipe in own.items()}
    return found

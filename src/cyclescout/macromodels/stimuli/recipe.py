"""What all recipes share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from cyclescout.native.calls import Argument, Buffer, Call, Run
from cyclescout.native.library.numbers import LIMB_BITS, LIMB_BYTES, limb_bytes

LIMB = 1 << LIMB_BITS
STRUCT_BYTES = 512
"""Room for any of the library's writable structs, on any machine."""
_EDGE_LIMBS = (0, 1, LIMB // 2 - 1, LIMB // 2, LIMB - 2, LIMB - 1)


def _all_positive(**sizes: int) -> bool:
    return all(sizes.values())


@dataclass(frozen=True)
class Recipe:
    make: Callable[..., Run]
    """From the routine's name, a source of randomness and the routine's sizes, by their names."""
    accepts: Callable[..., bool] = _all_positive


def number(random: Random, limbs: int) -> int:
    return random.getrandbits(limbs * LIMB_BITS)


def edgy_number(random: Random, limbs: int) -> int:
    """Limbs at the edges of their range, which bring out what random ones almost never do."""
    return sum(random.choice(_EDGE_LIMBS) << LIMB_BITS * place for place in range(limbs))


def factor(random: Random, limbs: int) -> int:
    """Some have leading zeros, or are short altogether, on which a multiplier may end early."""
    if random.random() < 0.6:
        return number(random, limbs)
    return number(random, random.randrange(limbs)) or random.getrandbits(LIMB_BITS // 2)


def odd_modulus(random: Random, limbs: int) -> int:
    """Half of them fill their top limb, as most keys do."""
    bits = limbs * LIMB_BITS - random.choice((0, random.randrange(1, LIMB_BITS - 8)))
    return random.getrandbits(bits) | 1 << bits - 1 | 1


def checked_run(
    routine: str, arguments: Sequence[Argument], output: Buffer, expected: int, prelude: Sequence[Call] = ()
) -> Run:
    """A call after which `output` must hold the low limbs of `expected`."""
    limbs = output.size_bytes // LIMB_BYTES
    call = Call(routine, tuple(arguments))
    return Run(call, tuple(prelude), output, expected=limb_bytes(expected % LIMB**limbs, limbs))

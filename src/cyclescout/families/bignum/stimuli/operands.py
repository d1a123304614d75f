"""Numbers for the recipes of big-number routines."""

from collections.abc import Sequence
from random import Random

from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES, limb_bytes
from cyclescout.native.calls import Argument, Buffer, Call, Run

LIMB = 1 << LIMB_BITS
STRUCT_BYTES = 512
"""Room for any of the library's writable structs, on any machine."""
_EDGE_LIMBS = (0, 1, LIMB // 2 - 1, LIMB // 2, LIMB - 2, LIMB - 1)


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

"""Secrets that are as unlike as their shape allows, to test constant time with."""

from functools import lru_cache
from math import gcd
from random import Random

from gmpy2 import next_prime

from cyclescout.families.bignum.keys import RsaKeyShape, RsaPrivateKey
from cyclescout.families.bignum.tables.numbers import LIMB_BITS

_ROOM_BITS = 24
"""Left clear at the bottom of a pattern, so that the search for a prime does not carry into the rest."""


def awkward_numbers(bits: int, random: Random) -> tuple[int, int, int]:
    """Below 2^bits: zero, one whose limbs are all short, and one whose limbs are all full."""
    short = sum(random.getrandbits(7) << place for place in range(0, bits, LIMB_BITS))
    return 0, short % (1 << bits), (1 << bits) - 1


@lru_cache(maxsize=16)
def awkward_keys(shape: RsaKeyShape) -> tuple[RsaPrivateKey, ...]:
    """Their primes have zero, short and full limbs, and either is the greater where the shape leaves that open."""
    random = Random("awkward keys")
    # Two numbers that begin 110 have a product of full length; two that begin 100, one a bit shorter.
    head = 0b110 if sum(shape.prime_bits) == shape.bits else 0b100
    p, q = (
        [
            _next_prime(head << bits - 3 | pattern << _ROOM_BITS, shape.exponent)
            for pattern in awkward_numbers(bits - 3 - _ROOM_BITS, random)
        ]
        for bits in shape.prime_bits
    )
    return tuple(RsaPrivateKey(shape.exponent, p[index], q[index - 1]) for index in range(len(p)))


def _next_prime(start: int, exponent: int) -> int:
    prime = int(next_prime(start))
    while gcd(prime - 1, exponent) != 1:
        prime = int(next_prime(prime))
    return prime

"""Real RSA keys, made from a seed. They protect nothing: anyone with the seed has them."""

from dataclasses import dataclass, field
from functools import lru_cache
from math import gcd, lcm
from random import Random

from gmpy2 import next_prime

MIN_MODULUS_BITS = 512
MAX_MODULUS_BITS = 8192


@dataclass(frozen=True, slots=True)
class RsaKey:
    e: int
    p: int = field(repr=False)
    q: int = field(repr=False)
    d: int = field(repr=False)


@lru_cache(maxsize=64)
def seeded_rsa_key(modulus_bits: int, public_exponent: int, seed: str) -> RsaKey:
    random = Random(f"rsa {modulus_bits} {public_exponent} {seed}")
    p, q = (_prime(random, bits, public_exponent) for bits in (-(-modulus_bits // 2), modulus_bits // 2))
    return RsaKey(public_exponent, p, q, pow(public_exponent, -1, lcm(p - 1, q - 1)))


def _prime(random: Random, bits: int, public_exponent: int) -> int:
    while True:
        # With the top two bits set, the product of two such primes has its full length.
        prime = int(next_prime(random.getrandbits(bits) | 3 << bits - 2))
        if prime.bit_length() == bits and gcd(prime - 1, public_exponent) == 1:
            return prime

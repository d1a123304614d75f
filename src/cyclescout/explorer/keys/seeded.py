"""Real RSA keys, made from a seed. They protect nothing: anyone with the seed has them."""

from functools import lru_cache
from math import gcd
from random import Random

from gmpy2 import next_prime

from cyclescout.explorer.keys.rsa import RsaKeyShape, RsaPrivateKey, halves


def seeded_rsa_key(modulus_bits: int, public_exponent: int, seed: str) -> RsaPrivateKey:
    return _generate(modulus_bits, public_exponent, halves(modulus_bits), seed)


def stand_in_key(shape: RsaKeyShape, seed: str) -> RsaPrivateKey:
    """Make a key of exactly this shape. Between primes of one length, the seed decides which is the greater."""
    return _generate(shape.bits, shape.exponent, shape.prime_bits, seed)


@lru_cache(maxsize=64)
def _generate(modulus_bits: int, exponent: int, prime_bits: tuple[int, int], seed: str) -> RsaPrivateKey:
    random = Random(f"rsa {modulus_bits} {exponent} {seed}")
    full_length = sum(prime_bits) == modulus_bits
    while True:
        p, q = (_prime(random, bits, exponent, full_length) for bits in prime_bits)
        if p != q and (p * q).bit_length() == modulus_bits:
            return RsaPrivateKey(exponent, p, q)


def _prime(random: Random, bits: int, exponent: int, high: bool) -> int:
    while True:
        # Two numbers that begin 11 have a product of full length; two that begin 100, one a bit shorter.
        start = random.getrandbits(bits) | 3 << bits - 2 if high else random.getrandbits(bits - 3) | 1 << bits - 1
        prime = int(next_prime(start))
        if prime.bit_length() == bits and gcd(prime - 1, exponent) == 1:
            return prime

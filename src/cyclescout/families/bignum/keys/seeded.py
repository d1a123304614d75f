"""The primes of RSA keys, made from a seed. They protect nothing: anyone with the seed has them."""

from functools import lru_cache
from math import gcd
from random import Random

from gmpy2 import next_prime


@lru_cache(maxsize=64)
def seeded_primes(modulus_bits: int, exponent: int, prime_bits: tuple[int, int], seed: str) -> tuple[int, int]:
    random = Random(f"rsa {modulus_bits} {exponent} {seed}")
    full_length = sum(prime_bits) == modulus_bits
    while True:
        p, q = (_prime(random, bits, exponent, full_length) for bits in prime_bits)
        if p != q and (p * q).bit_length() == modulus_bits:
            return p, q


def _prime(random: Random, bits: int, exponent: int, high: bool) -> int:
    while True:
        # Two numbers that begin 11 have a product of full length; two that begin 100, one a bit shorter.
        start = random.getrandbits(bits) | 3 << bits - 2 if high else random.getrandbits(bits - 3) | 1 << bits - 1
        prime = int(next_prime(start))
        if prime.bit_length() == bits and gcd(prime - 1, exponent) == 1:
            return prime

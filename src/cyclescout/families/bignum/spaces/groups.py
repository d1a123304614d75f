"""How long a secret exponent must be in a group.

Each small factor of p - 1 gives away some bits of an exponent, so only a safe prime, 2q + 1, may have a short one.
"""

from functools import cache, lru_cache

from gmpy2 import const_pi, is_prime

from cyclescout.families.bignum.keys import FFDHE_BITS, DhGroup, ffdhe_group

# RFC 3526: for each size, the offset that makes the prime safe.
_MODP_OFFSETS = {2048: 124476, 3072: 1690314, 4096: 240904, 6144: 929484, 8192: 4743158}


@cache
def named_primes(bits: int) -> tuple[int, ...]:
    """The safe primes of this size that servers send: that of RFC 7919, and that of RFC 3526."""
    if bits not in _MODP_OFFSETS:
        return ()
    numerator, denominator = const_pi(bits).as_integer_ratio()
    digits = int((numerator << bits - 130) // denominator)
    return ffdhe_group(bits).p, (1 << bits) - (1 << bits - 64) + (digits + _MODP_OFFSETS[bits] << 64) - 1


@lru_cache(maxsize=64)
def is_safe_prime(p: int) -> bool:
    return p in named_primes(p.bit_length()) or bool(is_prime(p // 2) and is_prime(p))


def full_exponent_bits(group: DhGroup) -> int:
    """A small order does not shorten it, as nothing checks that a peer's value has that order."""
    return group.bits - 1 if group.order == group.p // 2 and is_safe_prime(group.p) else group.bits


def short_exponent_bits(group: DhGroup) -> int:
    """What the group's author gives, or else what RFC 7919 advises for a group at least as large."""
    full = full_exponent_bits(group)
    if not is_safe_prime(group.p):
        return full
    advised = ffdhe_group(min(bits for bits in FFDHE_BITS if bits >= group.bits)).private_bits
    return min(full, group.private_bits or advised or full)

"""The checks that numbers pass to become a key. `cryptography`'s name no cause, and take minutes on a huge key."""

from math import gcd, lcm

from gmpy2 import is_prime, powmod

from cyclescout.explorer.keys.formats.found import refusing_invalid
from cyclescout.explorer.keys.unusable import UnusableError
from cyclescout.families.bignum.keys import DhGroup, RsaKeyShape, RsaPrivateKey, RsaPublicKey, ffdhe_group
from cyclescout.families.bignum.keys.modulus import check_modulus_bits

_FACTORING_TRIES = 32


class MultiPrimeError(UnusableError):
    def __init__(self) -> None:
        advice = "Bring a key with two, or only the public key"
        super().__init__(f"it is a multi-prime key, with more than two primes. {advice}", private=True)


def check_size(bits: int) -> None:
    try:
        check_modulus_bits(bits)
    except ValueError as error:
        raise UnusableError(str(error)) from None


def rsa_key(
    n: int, e: int, d: int | None = None, p: int | None = None, q: int | None = None
) -> RsaPublicKey | RsaPrivateKey:
    """Make a private key if there is a private exponent or both primes, and a public one otherwise."""
    with refusing_invalid():
        public = RsaPublicKey(modulus=n, exponent=e)
    if d is not None and d.bit_length() > 2 * public.bits:
        raise _inconsistent("the private exponent is far longer than the modulus")
    if p is None or q is None:
        if d is None:
            return public
        p = _factor(n, e * d - 1)
        q = n // p
    if max(p, q) >= n or p * q != n:
        raise _inconsistent("the primes do not multiply to the modulus")
    with refusing_invalid():
        RsaKeyShape(bits=public.bits, exponent=e, prime_bits=(p.bit_length(), q.bit_length()))
    if p == q:
        raise _inconsistent("the two primes are equal")
    if not (is_prime(p) and is_prime(q)):
        raise MultiPrimeError
    period = lcm(p - 1, q - 1)
    if gcd(e, period) != 1 or (d is not None and e * d % period != 1):
        raise _inconsistent("the exponents do not match the primes")
    return RsaPrivateKey(e, p, q)


def dh_group(p: int, g: int, order: int | None = None, private_bits: int | None = None) -> DhGroup:
    check_size(p.bit_length())
    with refusing_invalid():
        group = DhGroup(p=p, g=g, order=order, private_bits=private_bits or None)
    if group.name:
        named = ffdhe_group(group.bits)
        return named.model_copy(update={"private_bits": group.private_bits or named.private_bits})
    if not is_prime(p):
        raise UnusableError("the Diffie-Hellman modulus is not prime. Bring a fresh copy of the parameters")
    if order and powmod(g, order, p) != 1:
        raise UnusableError("the generator does not have the stated order. Bring a fresh copy of the parameters")
    return group


def _factor(n: int, period: int) -> int:
    """Split n by a square root of 1. Each base succeeds at least half the time if the period is true."""
    twos = (period & -period).bit_length() - 1
    for base in range(2, 2 + _FACTORING_TRIES):
        root = powmod(base, period >> twos, n)
        for _ in range(twos):
            if (square := root * root % n) == 1 and root not in (1, n - 1):
                return gcd(int(root) - 1, n)
            root = square
        if root != 1:
            break
    raise _inconsistent("the private exponent does not match the modulus")


def _inconsistent(cause: str) -> UnusableError:
    return UnusableError(f"{cause}. Bring a fresh copy of the key, or only the public key", private=True)

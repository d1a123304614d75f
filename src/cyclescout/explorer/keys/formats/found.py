"""What a search can find, and the checks that numbers pass to become a key. No message here holds a key's digits."""

from collections.abc import Callable
from dataclasses import dataclass
from math import gcd, lcm
from typing import ParamSpec, TypeAlias, TypeVar

from cryptography.x509 import Certificate, InvalidVersion
from gmpy2 import is_prime, powmod
from pydantic import ValidationError

from cyclescout.common.documents import Model
from cyclescout.explorer.keys.dh import DhGroup, ffdhe_group
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.numbers import check_modulus_bits
from cyclescout.explorer.keys.rsa import RsaKeyShape, RsaPrivateKey, RsaPublicKey

ELLIPTIC = "elliptic-curve"
_FACTORING_TRIES = 32


class DamagedError(UnusableError):
    def __init__(self) -> None:
        super().__init__("it is truncated or damaged. Copy it again, whole, or bring the original file")


class EncryptedError(UnusableError):
    def __init__(self, command: str = "openssl pkey -in FILE -pubout", *, private: bool = True) -> None:
        advice = f"Bring an unencrypted copy, or only the public part: {command}"
        super().__init__(f"it is encrypted, and no passphrase is ever asked for. {advice}", private=private)


class OtherAlgorithmError(UnusableError):
    def __init__(self, algorithm: str, *, private: bool = False) -> None:
        advice = "Bring an RSA key or certificate, or finite-field Diffie-Hellman parameters"
        super().__init__(f"its key is {algorithm}, which is not modelled. {advice}", private=private)
        self.algorithm = algorithm


class MultiPrimeError(UnusableError):
    def __init__(self) -> None:
        advice = "Bring a key with two, or only the public key"
        super().__init__(f"it is a multi-prime key, with more than two primes. {advice}", private=True)


@dataclass(frozen=True, slots=True)
class DhPrivateKey:
    """The private value itself is never read."""

    group: DhGroup


Found: TypeAlias = "RsaPrivateKey | RsaPublicKey | DhGroup | DhPrivateKey | Certificate | UnusableError"

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def attempt(
    read: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result | UnusableError:
    """Turn a failure into a finding, since another object in the same file may be the one that matters."""
    try:
        return read(*args, **kwargs)
    except UnusableError as error:
        return error
    except (ValueError, LookupError, InvalidVersion):
        # A parser's own message may quote the input.
        return DamagedError()


def check_size(bits: int) -> None:
    try:
        check_modulus_bits(bits)
    except ValueError as error:
        raise UnusableError(str(error)) from None


def rsa_public(n: int, e: int) -> RsaPublicKey:
    return _document(RsaPublicKey, modulus=n, exponent=e)


def rsa_key(
    n: int, e: int, d: int | None = None, p: int | None = None, q: int | None = None
) -> RsaPublicKey | RsaPrivateKey:
    """Make a private key if there is a private exponent or both primes, and a public one otherwise."""
    public = rsa_public(n, e)
    if d is not None and d.bit_length() > 2 * public.bits:
        raise _inconsistent("the private exponent is far longer than the modulus")
    if p is None or q is None:
        if d is None:
            return public
        p = _factor(n, e * d - 1)
        q = n // p
    if max(p, q) >= n or p * q != n:
        raise _inconsistent("the primes do not multiply to the modulus")
    _document(RsaKeyShape, bits=public.bits, exponent=e, prime_bits=(p.bit_length(), q.bit_length()))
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
    group = _document(DhGroup, p=p, g=g, order=order, private_bits=private_bits or None)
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


def _document(model: type[Model], **fields: object) -> Model:
    try:
        return model(**fields)
    except ValidationError as error:
        raise UnusableError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

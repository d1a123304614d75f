"""An RSA key in its three forms: public, private, and the shape that is kept in place of a private one."""

from math import lcm
from typing import ClassVar, Self

from pydantic import model_validator

from cyclescout.explorer.keys import Key, KeyShape, PrivateKey
from cyclescout.explorer.keys.numbers import BigNumber
from cyclescout.families.bignum.keys.modulus import check_modulus, check_modulus_bits
from cyclescout.families.bignum.keys.seeded import seeded_primes

MIN_PRIME_BITS = 32
USUAL_EXPONENT = 65537


def _check_exponent(exponent: int, modulus_bits: int) -> None:
    if exponent < 3 or exponent % 2 == 0:
        raise ValueError("the public exponent is even or below 3. Bring a key with an odd one, such as 65537")
    if exponent.bit_length() > modulus_bits:
        raise ValueError("the public exponent is longer than the modulus. Check that the two are not swapped")


class _RsaKey(Key):
    kind: ClassVar[str] = "rsa"

    @property
    def parameter_set(self) -> str:
        return f"rsa-{self.bits}"

    @property
    def description(self) -> str:
        return f"{self.bits}-bit RSA key"


class RsaPublicKey(_RsaKey):
    modulus: BigNumber
    exponent: BigNumber

    @property
    def bits(self) -> int:
        return self.modulus.bit_length()

    @property
    def cost_class(self) -> object:
        return self.bits, self.exponent

    def summary(self, *, private: bool) -> list[str]:
        return [f"RSA public key of {self.bits} bits, public exponent {self.exponent}"]

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_exponent(self.exponent, self.bits)
        check_modulus(self.modulus)
        return self


class RsaPrivateKey(PrivateKey):
    __slots__ = ("d", "e", "n", "p", "q")

    def __init__(self, e: int, p: int, q: int) -> None:
        self.e, self.p, self.q, self.n = e, p, q, p * q
        self.d = pow(e, -1, lcm(p - 1, q - 1))

    @property
    def bits(self) -> int:
        return self.n.bit_length()

    @property
    def public(self) -> RsaPublicKey:
        return RsaPublicKey(modulus=self.n, exponent=self.e)

    @property
    def shape(self) -> "RsaKeyShape":
        return RsaKeyShape(bits=self.bits, exponent=self.e, prime_bits=(self.p.bit_length(), self.q.bit_length()))


class RsaKeyShape(_RsaKey, KeyShape[RsaPrivateKey]):
    """All that the cost of a private key depends on, and none of its secrets."""

    bits: int
    exponent: BigNumber
    prime_bits: tuple[int, int]
    """The lengths of p and of q, in the key's own order."""

    @classmethod
    def balanced(cls, bits: int, exponent: int = USUAL_EXPONENT) -> Self:
        return cls(bits=bits, exponent=exponent, prime_bits=_halves(bits))

    @property
    def cost_class(self) -> object:
        return self

    def summary(self, *, private: bool) -> list[str]:
        headline = f"RSA private key of {self.bits} bits, public exponent {self.exponent}"
        return [headline, "Its primes have {} and {} bits. Only this shape is kept.".format(*self.prime_bits)]

    def stand_in(self, seed: str) -> RsaPrivateKey:
        """Between primes of one length, the seed decides which is the greater."""
        return RsaPrivateKey(self.exponent, *seeded_primes(self.bits, self.exponent, self.prime_bits, seed))

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_modulus_bits(self.bits)
        _check_exponent(self.exponent, self.bits)
        if sum(self.prime_bits) - self.bits not in (0, 1):
            p_bits, q_bits = self.prime_bits
            raise ValueError(f"primes of {p_bits} and {q_bits} bits cannot multiply to a modulus of {self.bits} bits")
        if min(self.prime_bits) < MIN_PRIME_BITS:
            raise ValueError(f"one prime has fewer than {MIN_PRIME_BITS} bits. Bring a key with longer primes")
        return self


def seeded_rsa_key(modulus_bits: int, public_exponent: int, seed: str) -> RsaPrivateKey:
    return RsaPrivateKey(public_exponent, *seeded_primes(modulus_bits, public_exponent, _halves(modulus_bits), seed))


def _halves(bits: int) -> tuple[int, int]:
    return bits - bits // 2, bits // 2

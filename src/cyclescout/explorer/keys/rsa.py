"""An RSA key in its three forms: public, private, and the shape that is kept in place of a private one."""

from math import lcm
from typing import ClassVar, NoReturn, Self

from pydantic import model_validator

from cyclescout.common.documents import Document
from cyclescout.explorer.keys.numbers import BigNumber, check_modulus, check_modulus_bits

MIN_PRIME_BITS = 32
USUAL_EXPONENT = 65537


def _check_exponent(exponent: int, modulus_bits: int) -> None:
    if exponent < 3 or exponent % 2 == 0:
        raise ValueError("the public exponent is even or below 3. Bring a key with an odd one, such as 65537")
    if exponent.bit_length() > modulus_bits:
        raise ValueError("the public exponent is longer than the modulus. Check that the two are not swapped")


class RsaPublicKey(Document):
    kind: ClassVar[str] = "rsa"

    modulus: BigNumber
    exponent: BigNumber

    @property
    def bits(self) -> int:
        return self.modulus.bit_length()

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_exponent(self.exponent, self.bits)
        check_modulus(self.modulus)
        return self


class RsaKeyShape(Document):
    """All that the cost of a private key depends on, and none of its secrets."""

    kind: ClassVar[str] = "rsa"

    bits: int
    exponent: BigNumber
    prime_bits: tuple[int, int]
    """The lengths of p and of q, in the key's own order."""

    @classmethod
    def balanced(cls, bits: int, exponent: int = USUAL_EXPONENT) -> Self:
        return cls(bits=bits, exponent=exponent, prime_bits=halves(bits))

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


def halves(bits: int) -> tuple[int, int]:
    return bits - bits // 2, bits // 2


class RsaPrivateKey:
    """Lives in memory only. It is no dataclass and refuses pickling, so that no serialiser can walk into it."""

    __slots__ = ("d", "e", "n", "p", "q")
    kind: ClassVar[str] = "rsa"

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
    def shape(self) -> RsaKeyShape:
        return RsaKeyShape(bits=self.bits, exponent=self.e, prime_bits=(self.p.bit_length(), self.q.bit_length()))

    def __repr__(self) -> str:
        return f"<RSA private key of {self.bits} bits>"

    def __getstate__(self) -> NoReturn:
        raise TypeError("A private key is never copied or serialised; use its shape.")

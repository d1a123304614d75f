"""Finite-field Diffie-Hellman groups, and those that RFC 7919 names."""

from functools import cache
from itertools import count
from typing import ClassVar, Self

from pydantic import model_validator

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key
from cyclescout.explorer.keys.numbers import BigNumber
from cyclescout.families.bignum.keys.modulus import check_modulus

# RFC 7919, appendix A: for each size, the offset that makes the prime safe, and the shortest exponent advised.
_FFDHE = {
    2048: (560316, 225),
    3072: (2625351, 275),
    4096: (5736041, 325),
    6144: (15705020, 375),
    8192: (10965728, 400),
}
FFDHE_BITS = tuple(_FFDHE)


class DhGroup(Key):
    kind: ClassVar[str] = "dh"
    is_group: ClassVar[bool] = True

    p: BigNumber
    g: BigNumber
    order: BigNumber | None = None
    """The order of g, where it is known."""
    private_bits: int | None = None
    """The length of a short private exponent, where the group's author gives one."""

    @property
    def bits(self) -> int:
        return self.p.bit_length()

    @property
    def name(self) -> str | None:
        """RFC 7919's name for this group, if it has one."""
        named = self.bits in _FFDHE and (self.p, self.g) == (_ffdhe_prime(self.bits), 2)
        return f"ffdhe{self.bits}" if named else None

    @property
    def parameter_set(self) -> str:
        return self.name or f"dh-{self.bits}"

    @property
    def description(self) -> str:
        return f"{self.bits}-bit Diffie-Hellman group"

    @property
    def cost_class(self) -> object:
        return self

    def summary(self, *, private: bool) -> list[str]:
        lines = [
            f"Diffie-Hellman group of {self.bits} bits" + (f" ({self.name})" if self.name else ""),
            self.order and f"The generator's order has {self.order.bit_length()} bits.",
            self.private_bits and f"A short private exponent has {self.private_bits} bits.",
            private and "It comes from a private key, of which only the group is kept.",
        ]
        return [line for line in lines if isinstance(line, str)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_modulus(self.p)
        if not 1 < self.g < self.p - 1:
            raise ValueError("the generator is not between 2 and p - 2. Bring a fresh copy of the parameters")
        if self.order is not None and (self.order < 2 or (self.p - 1) % self.order):
            raise ValueError("the group's order does not divide p - 1. Bring a fresh copy of the parameters")
        if self.private_bits is not None and not 2 <= self.private_bits <= self.bits:
            raise ValueError(f"the private length is not between 2 and {self.bits} bits. Bring parameters without one")
        return self


def ffdhe_group(bits: int) -> DhGroup:
    if bits not in _FFDHE:
        sizes = ", ".join(map(str, FFDHE_BITS))
        raise InputError(f"RFC 7919 has no group of {bits} bits. Take one of {sizes}, or bring a parameter file.")
    p = _ffdhe_prime(bits)
    return DhGroup(p=p, g=2, order=p // 2, private_bits=_FFDHE[bits][1])


@cache
def _ffdhe_prime(bits: int) -> int:
    offset, _ = _FFDHE[bits]
    return (1 << bits) - (1 << bits - 64) + (_euler_number(bits - 130) + offset << 64) - 1


def _euler_number(fraction_bits: int) -> int:
    """Return floor(e * 2**fraction_bits), as the sum of 1/k!."""
    guard_bits = 64
    term, total = 1 << fraction_bits + guard_bits, 0
    for k in count(1):
        total += term
        if not (term := term // k):
            break
    return total >> guard_bits

"""The groups' laws on affine points, for making tables. Nothing here handles a secret."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from cyclescout.families.curves.fields import ED25519_ORDER, P256, P256_ORDER, P384, P384_ORDER, P25519, Modulus

Point = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Group(ABC):
    prime: Modulus
    order: Modulus
    generator: Point
    coefficient: int
    """b of a Weierstrass curve, or d of an Edwards curve."""

    @property
    @abstractmethod
    def identity(self) -> tuple[int, ...]:
        """With all the coordinates that the C's points have."""

    @abstractmethod
    def add(self, first: Point, second: Point) -> Point: ...

    @abstractmethod
    def negate(self, point: Point) -> Point: ...

    @abstractmethod
    def entry(self, point: Point) -> tuple[int, ...]:
        """As a table holds it."""

    @abstractmethod
    def decode(self, public_key: bytes) -> Point:
        """Of a valid key."""


class Weierstrass(Group):
    """With a = -3. No point and no sum may be the identity."""

    identity = (0, 1, 0)

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2), p = first, second, self.prime.value
        rise, run = (3 * x1 * x1 - 3, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    def negate(self, point: Point) -> Point:
        return point[0], -point[1] % self.prime.value

    def entry(self, point: Point) -> tuple[int, ...]:
        return point

    def decode(self, public_key: bytes) -> Point:
        middle = 1 + len(public_key) // 2
        return int.from_bytes(public_key[1:middle]), int.from_bytes(public_key[middle:])


class Edwards(Group):
    """With a = -1."""

    identity = (0, 1, 1, 0)
    root_of_minus_one = pow(2, P25519.value // 4, P25519.value)

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2), p = first, second, self.prime.value
        twist = self.coefficient * x1 * x2 * y1 * y2 % p
        inverse = pow(1 - twist * twist, -1, p)
        return (x1 * y2 + x2 * y1) * (1 - twist) * inverse % p, (y1 * y2 + x1 * x2) * (1 + twist) * inverse % p

    def negate(self, point: Point) -> Point:
        return -point[0] % self.prime.value, point[1]

    def entry(self, point: Point) -> tuple[int, ...]:
        x, y = point
        return y + x, y - x, 2 * self.coefficient * x * y

    def decode(self, public_key: bytes) -> Point:
        p, (sign, y) = self.prime.value, divmod(int.from_bytes(public_key, "little"), 2**255)
        square = (y * y - 1) * pow(self.coefficient * y * y + 1, -1, p) % p
        x = pow(square, (p + 3) // 8, p)
        x = x if x * x % p == square else x * self.root_of_minus_one % p
        return x if x % 2 == sign else -x % p, y

    def times(self, count: int, point: Point) -> Point:
        total = 0, 1
        for bit in f"{count:b}":
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total


NIST_P256 = Weierstrass(
    P256,
    P256_ORDER,
    (
        0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
    ),
    0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
)
NIST_P384 = Weierstrass(
    P384,
    P384_ORDER,
    (
        0xAA87CA22BE8B05378EB1C71EF320AD746E1D3B628BA79B9859F741E082542A385502F25DBF55296C3A545E3872760AB7,
        0x3617DE4A96262C6F5D9E98BF9292DC29F8F41DBD289A147CE9DA3113B5F0B8C00A60B1CE1D7E819D7A431D7C90EA0E5F,
    ),
    0xB3312FA7E23EE7E4988E056BE3F82D19181D9C6EFE8141120314088F5013875AC656398D8A2ED19D2A85C8EDD3EC2AEF,
)
EDWARDS_25519 = Edwards(
    P25519,
    ED25519_ORDER,
    (
        15112221349535400772501151409588531511454012693041857206046113283949847762202,
        46316835694926478169428394003475163141307993866256225615783033603165251855960,
    ),
    -121665 * pow(121666, -1, P25519.value) % P25519.value,
)

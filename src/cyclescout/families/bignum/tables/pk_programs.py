"""The tables of `power/power.h` and `pk/pk.h`: keys, and programs with the workspace that they need."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from cyclescout.families.bignum.tables.numbers import LIMB_BYTES
from cyclescout.families.bignum.tables.ring_methods import Modulus, RingMethod, RingSizes, limbs_for
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Symbol

BLINDING_BYTES = 8
"""CS_PK_BLINDING_BYTES."""


class Status(IntEnum):
    OK = 0
    WRONG_LENGTH = 1
    INPUT_TOO_LARGE = 2
    CHECK_FAILED = 3
    BAD_BASE = 4


@dataclass(frozen=True)
class Exponentiation:
    title: str
    routine: str
    residues: int
    """How many it keeps in its scratch."""
    hides_exponent: bool
    window_bits: int = 0

    def scratch(self, ring: RingSizes) -> int:
        # Those that hide the exponent begin from 1, which must enter the ring.
        return self.residues * ring.digits + max(ring.multiply, ring.enter if self.hides_exponent else 0)


BINARY = Exponentiation("Binary", "cs_power_binary", 1, hides_exponent=False)
EXPONENTIATIONS = {
    "binary": BINARY,
    **{
        f"window{bits}": Exponentiation(f"Fixed {bits}-bit window", "cs_power_fixed_window", 2**bits + 1, True, bits)
        for bits in range(1, 7)
    },
    **{
        f"sliding{bits}": Exponentiation(
            f"Sliding {bits}-bit window", "cs_power_sliding_window", 2**bits // 2, False, bits
        )
        for bits in range(2, 7)
    },
    "ladder": Exponentiation("Montgomery's ladder", "cs_power_ladder", 1, hides_exponent=True),
}


@cache
def power_table(exponentiation: Exponentiation, select: str) -> Record:
    selects = exponentiation.hides_exponent and exponentiation.window_bits
    fields: dict[str, Argument] = {"power": Symbol(exponentiation.routine), "window_bits": exponentiation.window_bits}
    return Record("cs_power_method", fields | {"select": Symbol(select) if selects else None})


class PowerKey:
    """A modulus, and the exponent to raise to."""

    def __init__(self, modulus: Modulus, exponent: int, *, is_secret: bool) -> None:
        self.modulus = modulus
        self.exponent_bits = modulus.bits if is_secret else exponent.bit_length()
        self.exponent = Record("cs_exponent", {"value": modulus.padded(exponent), "bits": self.exponent_bits})
        self._records: dict[Record, Record] = {}

    def record(self, method: RingMethod) -> Record:
        modulus = self.modulus.record(method)
        if modulus not in self._records:
            self._records[modulus] = Record("cs_pk_key", {"modulus": modulus, "exponent": self.exponent})
        return self._records[modulus]


class PrivateKey:
    def __init__(self, e: int, d: int, p: int, q: int) -> None:
        self.public = PowerKey(Modulus(p * q), e, is_secret=False)
        self.whole = PowerKey(self.public.modulus, d, is_secret=True)
        self.p, self.q = (PowerKey(Modulus(prime), d % (prime - 1), is_secret=True) for prime in (p, q))
        self._q_inverse = self.p.modulus.padded(pow(q, -1, p))
        self._records: dict[tuple[RingMethod, bool], Record] = {}

    def record(self, method: RingMethod, *, crt: bool) -> Record:
        if (method, crt) not in self._records:
            fields: dict[str, Argument] = {
                "public_key": self.public.record(method),
                "whole": None if crt else self.whole.record(method),
                "p": self.p.record(method) if crt else None,
                "q": self.q.record(method) if crt else None,
                "q_inverse": self._q_inverse if crt else None,
            }
            self._records[method, crt] = Record("cs_pk_private_key", fields)
        return self._records[method, crt]


@dataclass(frozen=True)
class PkProgram:
    """Each entry point's call ends in its workspace."""

    ring: RingMethod
    exponentiation: Exponentiation
    is_private: bool = False
    crt: bool = False
    checks: bool = False
    blinds: bool = False

    @cached_property
    def table(self) -> Record:
        select = self.ring.kernel.select if self.ring.constant_time else "cs_select_branching"
        return Record(
            "cs_pk_program",
            {
                "ring": self.ring.table,
                "power": power_table(self.exponentiation, select),
                "operate": Symbol("cs_pk_crt" if self.crt else "cs_pk_whole") if self.is_private else None,
                "blind": Symbol("cs_pk_blinded") if self.blinds else None,
                "check": Symbol("cs_pk_check") if self.checks else None,
            },
        )

    def public_call(self, key: PowerKey, output: Buffer, message: Constant) -> Call:
        arguments = (self.table, key.record(self.ring), output, message, len(message.content))
        return Call("cs_pk_rsa_public", (*arguments, Buffer(self.public_limbs(key.modulus.bits) * LIMB_BYTES)))

    def private_call(self, key: PrivateKey, output: Buffer, message: Constant, random: Constant) -> Call:
        arguments = (self.table, key.record(self.ring, crt=self.crt), output, message, len(message.content))
        workspace = Buffer(self.private_limbs(key) * LIMB_BYTES)
        return Call("cs_pk_rsa_private", (*arguments, random if self.blinds else None, workspace))

    def group_call(
        self,
        p: Modulus,
        exponent_bits: int,
        output: Buffer,
        base: Constant,
        exponent: Constant,
        factor: Constant | None,
    ) -> Call:
        group = Record("cs_pk_group", {"modulus": p.record(self.ring), "exponent_bits": exponent_bits})
        limbs = self.group_limbs(p.bits, exponent_bits, has_factor=factor is not None)
        arguments = (self.table, group, output, base, len(base.content), exponent, factor)
        return Call("cs_pk_group_power", (*arguments, Buffer(limbs * LIMB_BYTES)))

    def public_limbs(self, bits: int) -> int:
        return _raising(self.ring.sizes(bits), self.exponentiation.scratch)

    def group_limbs(self, bits: int, exponent_bits: int, *, has_factor: bool) -> int:
        def scratch(ring: RingSizes) -> int:
            multiplying = ring.digits + max(ring.enter, ring.multiply) if has_factor else 0
            return max(self.exponentiation.scratch(ring), multiplying)

        return limbs_for(exponent_bits) + _raising(self.ring.sizes(bits), scratch)

    def private_limbs(self, key: PrivateKey) -> int:
        n = self.ring.sizes(key.public.modulus.bits)
        checking = n.limbs + _raising(n, BINARY.scratch) if self.checks else 0
        if not self.crt:
            return max(_raising(n, self.exponentiation.scratch), checking)

        def half(ring: RingSizes) -> int:
            reducing, power = limbs_for(n.bits) + ring.remainder(limbs_for(n.bits)), self.exponentiation.scratch(ring)
            if not self.blinds:
                return max(reducing, power)
            base = max(reducing, ring.enter, limbs_for(key.public.exponent_bits) + BINARY.scratch(ring))
            return ring.digits + max(ring.digits + base, ring.limbs + BLINDING_BYTES // LIMB_BYTES + power)

        p, q = self.ring.sizes(key.p.modulus.bits), self.ring.sizes(key.q.modulus.bits)
        product = 2 * p.limbs + 1
        joining = p.limbs + 1 + max(p.limbs + p.remainder(q.limbs), product + p.remainder(product))
        return max(_raising(q, half), q.limbs + max(_raising(p, half), joining), checking)


def _raising(ring: RingSizes, scratch: Callable[[RingSizes], int]) -> int:
    """Opening a ring, entering it, doing what needs this scratch, and leaving."""
    return ring.opened + max(ring.enter, scratch(ring), ring.leave)

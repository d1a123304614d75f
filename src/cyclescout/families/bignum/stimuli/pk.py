"""Recipes for the entry points and what stands between them and exponentiation, on tiny keys."""

from dataclasses import dataclass
from math import gcd
from random import Random

from gmpy2 import next_prime, powmod

from cyclescout.families.bignum.stimuli.operands import STRUCT_BYTES
from cyclescout.families.bignum.stimuli.rings import STEADY_KERNEL, OpenRing
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, writable_limbs
from cyclescout.families.bignum.tables.pk_programs import BINARY, BLINDING_BYTES, PkProgram, PrivateKey
from cyclescout.families.bignum.tables.ring_kernels import BLOCK
from cyclescout.families.bignum.tables.ring_methods import ring_method
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Run

_E = 3
_SMALL_PRIME_BITS = 24
"""Short exponents keep the callees' share small."""


@dataclass(frozen=True)
class _Case:
    program: PkProgram
    key: PrivateKey
    message: Constant
    signature: int
    blinding: Constant

    @property
    def request(self) -> Record:
        key = self.key.record(self.program.ring, crt=self.program.crt)
        fields: dict[str, Argument] = {"program": self.program.table, "key": key, "input": self.message}
        return Record("cs_pk_request", fields | {"random": self.blinding, "length": self.length})

    @property
    def length(self) -> int:
        return len(self.message.content)

    def workspace(self, content: int = 0) -> Buffer:
        return writable_limbs(self.program.private_limbs(self.key), content)


def _prime(random: Random, bits: int) -> int:
    while gcd((prime := int(next_prime(random.getrandbits(bits - 2) | 1 << bits - 1))) - 1, _E) != 1:
        pass
    return prime


def _draw(random: Random, p_bits: int = _SMALL_PRIME_BITS + 1, **protections: bool) -> _Case:
    p, q = _prime(random, p_bits), _prime(random, _SMALL_PRIME_BITS)
    length, signature = -(-(p * q).bit_length() // 8), random.randrange(p * q)
    return _Case(
        PkProgram(ring_method(STEADY_KERNEL, stored=True), BINARY, is_private=True, **protections),
        PrivateKey(_E, pow(_E, -1, (p - 1) * (q - 1)), p, q),
        Constant(int(powmod(signature, _E, p * q)).to_bytes(length)),
        signature,
        Constant(random.randbytes(length + 2 * BLINDING_BYTES)),
    )


def _load(routine: str, random: Random) -> Run:
    case = _draw(random)
    modulus = case.key.public.modulus.record(case.program.ring)
    return Run(Call(routine, (case.workspace(), case.message, case.length, case.program.ring.table, modulus)))


def _raise(routine: str, random: Random) -> Run:
    case = _draw(random)
    ring, power = case.program.ring, case.program.table.fields["power"]
    return Run(Call(routine, (case.workspace(case.signature), case.key.public.record(ring), ring.table, power)))


def _public(routine: str, random: Random) -> Run:
    case = _draw(random)
    output, signature = Buffer(case.length), Constant(case.signature.to_bytes(case.length))
    return Run(
        case.program.public_call(case.key.public, output, signature), output=output, expected=case.message.content
    )


def _private(routine: str, random: Random) -> Run:
    case = _draw(random, checks=random.random() < 0.5)
    output = Buffer(case.length)
    call = case.program.private_call(case.key, output, case.message, case.blinding)
    return Run(call, output=output, expected=case.signature.to_bytes(case.length))


def _group(routine: str, random: Random) -> Run:
    case = _draw(random)
    operands = case.message, Constant(bytes([random.randrange(4, 8)])), random.choice((None, case.message))
    return Run(case.program.group_call(case.key.public.modulus, 3, Buffer(case.length), *operands))


def _whole(routine: str, random: Random) -> Run:
    case = _draw(random)
    return Run(Call(routine, (case.request, case.workspace(int.from_bytes(case.message.content)))))


def _crt(routine: str, random: Random) -> Run:
    case = _draw(random, _SMALL_PRIME_BITS + 1 + random.randrange(2) * BLOCK * LIMB_BITS, crt=True)
    return Run(Call(routine, (case.request, case.workspace())))


def _half(routine: str, random: Random) -> Run:
    case = _draw(random, crt=True, blinds=random.random() < 0.5)
    return Run(Call(routine, (Buffer(STRUCT_BYTES), _half_key(case), case.request, case.workspace())))


def _blinded(routine: str, random: Random) -> Run:
    case = _draw(random, crt=True, blinds=True)
    ring = OpenRing.of(case.program.ring, case.key.p.modulus)
    return ring.run(
        routine, writable_limbs(ring.digits, 2), _half_key(case), case.request, ring.struct, case.workspace()
    )


def _half_key(case: _Case) -> Argument:
    return case.key.p.record(case.program.ring)


def _check(routine: str, random: Random) -> Run:
    case = _draw(random, checks=True)
    return Run(Call(routine, (case.request, case.workspace(case.signature))))


def recipes() -> dict[str, Recipe]:
    makers = {
        "load": _load,
        "raise": _raise,
        "rsa_public": _public,
        "rsa_private": _private,
        "group_power": _group,
        "whole": _whole,
        "crt": _crt,
        "crt_half": _half,
        "blinded": _blinded,
        "check": _check,
    }
    return {f"cs_pk_{name}": Recipe(make) for name, make in makers.items()}

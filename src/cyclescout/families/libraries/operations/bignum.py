"""RSA without padding, and powers in a Diffie-Hellman group. gmpy2 gives the answers."""

from collections.abc import Iterator
from random import Random

from gmpy2 import powmod

from cyclescout.explorer.keys import stand_in_key
from cyclescout.explorer.spaces.space import Parameters
from cyclescout.families.bignum.keys import DhGroup, RsaKeyShape, RsaPrivateKey, RsaPublicKey
from cyclescout.families.bignum.spaces.groups import full_exponent_bits, short_exponent_bits
from cyclescout.families.bignum.spaces.operations import byte_count
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.libraries.operations.step import Step

_PRIVATE_PARTS = ("d", "p", "q", "dp", "dq", "q_inverse")


def steps_of(stage: ModernStage, winner: Parameters, random: Random) -> Iterator[Step]:
    key = stage.own_key
    if isinstance(key, DhGroup):
        if not stage.factor:
            yield _power(stage, key, random)
    elif isinstance(key, RsaPublicKey):
        yield _rsa(key.modulus, key.exponent, None, random, is_kept=stage.key_is_fixed)
    else:
        assert isinstance(key, RsaKeyShape)
        pair = stand_in_key(key, "library")
        private = pair if stage.operation == "private" else None
        yield _rsa(pair.n, pair.e, private, random, is_kept=stage.key_is_fixed)


def _shortest(number: int) -> bytes:
    return number.to_bytes(byte_count(number.bit_length()))


def _rsa(n: int, e: int, private: RsaPrivateKey | None, random: Random, *, is_kept: bool) -> Step:
    message, length, parts = random.randrange(n), len(_shortest(n)), [0] * len(_PRIVATE_PARTS)
    if private:
        d, p, q = private.d, private.p, private.q
        parts = [d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p)]
    key = dict(zip(("n", "e", *_PRIVATE_PARTS), map(_shortest, (n, e, *parts)), strict=True))
    operands: dict[str, bytes | int] = {**key, "input": message.to_bytes(length), "is_kept": int(is_kept)}
    expected = int(powmod(message, private.d if private else e, n)).to_bytes(length)
    return Step.giving(expected, "rsa-private" if private else "rsa-public", operands, is_prepared=is_kept)


def _power(stage: ModernStage, group: DhGroup, random: Random) -> Step:
    bits = short_exponent_bits(group) if stage.exponent == "short" else full_exponent_bits(group)
    exponent, p = random.getrandbits(bits) | 1 << bits - 1, group.p
    base = group.g if stage.base == "generator" else int(powmod(group.g, random.randrange(p), p))
    operands = {"prime": p, "generator": group.g, "base": base, "exponent": exponent}
    expected = int(powmod(base, exponent, p)).to_bytes(byte_count(group.bits))
    as_bytes = {name: _shortest(number) for name, number in operands.items()}
    return Step.giving(expected, "dh-power", as_bytes, is_prepared=stage.key_is_fixed)

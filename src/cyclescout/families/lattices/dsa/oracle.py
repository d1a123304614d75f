"""What ML-DSA must compute, in the standard's own steps. It is not constant-time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128, shake_256
from itertools import count, product

import numpy as np

from cyclescout.common.errors import InputError
from cyclescout.families.lattices.dsa.parameters import DROPPED_BITS, DsaSet, Q
from cyclescout.families.lattices.polynomials import (
    COEFFICIENTS,
    SEED_BYTES,
    Polynomials,
    Ring,
    fields_of,
    packed,
    unpacked,
)

RING = Ring(Q, 1753, 8)
DIGEST_BYTES = 64
_HALF_DROPPED = 1 << DROPPED_BITS - 1


@dataclass(frozen=True)
class Round:
    passed_checks: int
    """Of polynomials, as the C takes them: the low bits row by row, then the responses, then all hints as one."""
    signature: bytes | None


class Signer:
    def __init__(self, scheme: DsaSet, private_key: bytes) -> None:
        self.scheme, self.private_key = scheme, private_key
        t0_at = len(private_key) - 32 * DROPPED_BITS * scheme.rows
        secrets = scheme.eta - unpacked(private_key[128:t0_at], scheme.secret_bits)
        t0 = _HALF_DROPPED - unpacked(private_key[t0_at:], DROPPED_BITS)
        self._transforms = RING.forward(np.concatenate([secrets, t0]))

    @classmethod
    def of(cls, scheme: DsaSet, secret: bytes) -> "Signer":
        """From a key file's secret, which is the seed or the key itself."""
        if len(secret) != scheme.private_bytes:
            return cls(scheme, generate(scheme, secret))
        secrets = scheme.eta - unpacked(secret[128 : -32 * DROPPED_BITS * scheme.rows], scheme.secret_bits)
        if secrets.min() < -scheme.eta or _private_key(scheme, secret[:64], secrets) != secret:
            raise InputError(f"The parts of this {scheme.name.upper()} key do not belong together. Bring a fresh copy.")
        return cls(scheme, secret)

    @property
    def public_key(self) -> bytes:
        columns, rows = self.scheme.columns, self.scheme.rows
        return _split_key(self.scheme, self.private_key[:SEED_BYTES], self._transforms[: columns + rows])[0]

    def digest(self, message: bytes, context: bytes) -> bytes:
        return shake_256(self.private_key[64:128] + bytes([0, len(context)]) + context + message).digest(DIGEST_BYTES)

    def sign(self, digest: bytes, random: bytes) -> bytes:
        return next(attempt.signature for attempt in self.rounds(digest, random) if attempt.signature)

    def rounds(self, digest: bytes, random: bytes, fixed_commitment: bytes = b"") -> Iterator[Round]:
        """With `fixed_commitment`, every challenge comes from that, and the signatures are not valid."""
        scheme = self.scheme
        seed = shake_256(self.private_key[SEED_BYTES:64] + random + digest).digest(DIGEST_BYTES)
        for first in count(step=scheme.columns):
            nonces = (nonce.to_bytes(2, "little") for nonce in range(first, first + scheme.columns))
            stream = b"".join(shake_256(seed + nonce).digest(32 * scheme.mask_bits) for nonce in nonces)
            y = scheme.gamma1 - unpacked(stream, scheme.mask_bits)
            w = RING.inverse((_matrix(scheme, self.private_key[:SEED_BYTES]) * RING.forward(y)).sum(axis=1))
            committed = digest + packed(decompose(w, scheme.gamma2)[0], scheme.high_bits)
            yield self._respond(y, w, fixed_commitment or shake_256(committed).digest(scheme.commitment_bytes))

    def _respond(self, y: Polynomials, w: Polynomials, commitment: bytes) -> Round:
        scheme = self.scheme
        products = RING.centred(RING.inverse(self._transforms * RING.forward(_challenge(commitment, scheme.weight))))
        cs1, cs2, ct0 = np.split(products, [scheme.columns, scheme.columns + scheme.rows])
        z, (high, low) = y + cs1, decompose(w - cs2, scheme.gamma2)
        hints = high != decompose(w - cs2 + ct0, scheme.gamma2)[0]
        checks = [
            *(abs(low).max(axis=1) < scheme.gamma2 - scheme.beta),
            *(abs(z).max(axis=1) < scheme.gamma1 - scheme.beta),
            abs(ct0).max() < scheme.gamma2 and hints.sum() <= scheme.most_hints,
        ]
        if not all(checks):
            return Round(checks.index(False), None)
        places = bytes(np.nonzero(hints)[1].tolist()).ljust(scheme.most_hints, b"\0")
        ends = bytes(hints.sum(axis=1).cumsum().tolist())
        return Round(len(checks), commitment + packed(scheme.gamma1 - z, scheme.mask_bits) + places + ends)


def generate(scheme: DsaSet, seed: bytes, matrix_seed: bytes = b"") -> bytes:
    """The private key. With `matrix_seed`, that replaces the one that the seed gives."""
    seeds = shake_256(seed + bytes([scheme.rows, scheme.columns])).digest(128)
    secrets = np.array([_secret(seeds[32:96], index, scheme.eta) for index in range(scheme.columns + scheme.rows)])
    return _private_key(scheme, (matrix_seed or seeds[:SEED_BYTES]) + seeds[96:], secrets)


def _private_key(scheme: DsaSet, seeds: bytes, secrets: Polynomials) -> bytes:
    """From the matrix's seed with K, and s1 with s2."""
    public_key, t0 = _split_key(scheme, seeds[:SEED_BYTES], RING.forward(secrets))
    head = seeds + shake_256(public_key).digest(DIGEST_BYTES)
    return head + packed(scheme.eta - secrets, scheme.secret_bits) + packed(_HALF_DROPPED - t0, DROPPED_BITS)


def expanded_public_key(scheme: DsaSet, public_key: bytes) -> bytes:
    """As `cs_dsa_verify` takes it."""
    t1 = RING.forward(-unpacked(public_key[SEED_BYTES:], 10) << DROPPED_BITS)
    rows = np.concatenate([_matrix(scheme, public_key[:SEED_BYTES]), t1[:, None]], axis=1)
    return shake_256(public_key).digest(DIGEST_BYTES) + rows.astype("<i4").tobytes()


def decompose(values: Polynomials, gamma2: int) -> tuple[Polynomials, Polynomials]:
    """The high bits and the low bits."""
    values = values % Q
    low = (values + gamma2 - 1) % (2 * gamma2) - gamma2 + 1
    wraps = values - low == Q - 1
    return np.where(wraps, 0, (values - low) // (2 * gamma2)), np.where(wraps, low - 1, low)


def _split_key(scheme: DsaSet, matrix_seed: bytes, transforms: Polynomials) -> tuple[bytes, Polynomials]:
    """The public key and t0, from the transforms of s1 and s2."""
    s1, s2 = np.split(transforms, [scheme.columns])
    t = RING.inverse((_matrix(scheme, matrix_seed) * s1).sum(axis=1) + s2)
    t1 = (t + _HALF_DROPPED - 1) >> DROPPED_BITS
    return matrix_seed + packed(t1, 10), t - (t1 << DROPPED_BITS)


def _accepted(stream: Callable[[int], bytes], bits: int, mask: int, bound: int) -> Polynomials:
    """The first 256 fields that are below the bound."""
    stream_bytes = 36 * bits
    while len(accepted := (fields := fields_of(stream(stream_bytes), bits) & mask)[fields < bound]) < COEFFICIENTS:
        stream_bytes *= 2
    return accepted[:COEFFICIENTS]


@lru_cache(maxsize=8)
def _matrix(scheme: DsaSet, seed: bytes) -> Polynomials:
    places = product(range(scheme.rows), range(scheme.columns))
    entries = [_accepted(shake_128(seed + bytes([column, row])).digest, 24, 0x7FFFFF, Q) for row, column in places]
    return np.reshape(entries, (scheme.rows, scheme.columns, COEFFICIENTS))


def _secret(seed: bytes, index: int, eta: int) -> Polynomials:
    values = 2 * eta + 1
    return eta - _accepted(shake_256(seed + index.to_bytes(2, "little")).digest, 4, 15, 16 - 16 % values) % values


def _challenge(commitment: bytes, weight: int) -> Polynomials:
    # FIPS 204 lets a sampler give up after 221 bytes.
    stream = shake_256(commitment).digest(272)
    signs, draws, challenge = int.from_bytes(stream[:8], "little"), iter(stream[8:]), [0] * COEFFICIENTS
    for index, top in enumerate(range(COEFFICIENTS - weight, COEFFICIENTS)):
        place = next(draw for draw in draws if draw <= top)
        challenge[top] = challenge[place]
        challenge[place] = -1 if signs >> index & 1 else 1
    return np.array(challenge, np.int64)
